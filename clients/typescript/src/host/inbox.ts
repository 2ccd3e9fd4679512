import type { Heard, Id } from "../wire.js";

/** A FIPA ACL message. The content of a question, a request or a proposal is `{ name, args }`. */
export interface Message<T = unknown> {
  readonly id: number;
  readonly sender: Id;
  readonly performative: string;
  readonly content: T;
  readonly protocol: string;
  readonly conversation: string;
  readonly channel: string;
  readonly language: string;
  readonly ontology: string | null;
  readonly replyWith: string | null;
  readonly inReplyTo: string | null;
  readonly overheard: boolean;
  readonly wantsAnswer: boolean;
}

/** As many as the server lets an agent answer. A mind that never reads must not fill the memory. */
const MOST_UNREAD = 1000;

export class Inbox {
  readonly #unread: Message[] = [];

  put({ reply_with: replyWith, in_reply_to: inReplyTo, wants_answer: wantsAnswer, ...rest }: Heard): void {
    if (this.#unread.push({ ...rest, replyWith, inReplyTo, wantsAnswer }) <= MOST_UNREAD) return;
    if (!this.take((message) => message.overheard)) this.#unread.shift();
  }

  /** Removes the oldest that fits. */
  take(fits: (message: Message) => unknown): Message | undefined {
    const at = this.#unread.findIndex(fits);
    return at < 0 ? undefined : this.#unread.splice(at, 1)[0];
  }
}
