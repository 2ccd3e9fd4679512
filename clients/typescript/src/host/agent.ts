import { type Deed, type Ending, succeeded } from "../deed.js";
import { amount, fields, ident, listOf, number, plain, pointOrPlain, text, type Vector, words } from "../values.js";
import type { Id, Joined, Point, Values } from "../wire.js";
import { type Belief, type Beliefs, isBelief } from "./beliefs.js";
import type { Message } from "./inbox.js";
import type { Life } from "./life.js";

/** A belief, or the id of its entity. */
type Known = Belief<unknown> | Id;

export interface DoOptions {
  name: string;
  /** Another body that this agent commands. */
  body?: Known;
  priority?: number;
  /** Game times by which to start no sooner, and to have ended. */
  earliest?: number;
  deadline?: number;
  /** What `why` says of it. */
  goal?: string;
  because?: string;
}

export interface SayOptions {
  /** By default, all in earshot. */
  to?: Known | Known[];
  performative?: string;
  channel?: string;
  protocol?: string;
  conversation?: string;
  language?: string;
  ontology?: string;
  replyWith?: string;
  inReplyTo?: string;
  /** Seconds of game time for which a conversation waits for an answer. */
  timeout?: number;
}

export interface Route {
  points: Point[];
  length: number;
  blockers: Id[];
}

/** The name of a question or an action, alone or with options. */
type Topic = string | ({ name: string } & Pick<SayOptions, "channel" | "timeout">);

interface Subscription {
  properties?: string[];
  threshold?: number;
}

const asId = (value: object): Id | undefined => (isBelief(value) ? value.id : undefined);
const asNews = (value: object): object | undefined => (isBelief(value) ? { $entity: value.id } : undefined);
const id = (value: unknown, what: string): Id => (isBelief(value) ? value.id : ident(value, what));

const DO = { body: id, priority: number, earliest: amount, deadline: amount, goal: words, because: words };
const SAY = {
  ...{ to: listOf(id), channel: text, timeout: amount, performative: words, protocol: words, conversation: words },
  ...{ language: words, ontology: words, replyWith: words, inReplyTo: words },
};
const SLACK = 1e-9; // Ten steps of 0.1 s add up to a little under a second.

/** One character, as its mind knows it. All times are in seconds of game time. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- The user names both.
export class Agent<Body = Values, Params = unknown> {
  readonly id: Id;
  /** This character's own data, from the game. */
  readonly params: Params;
  readonly beliefs: Beliefs;
  /** Aborts when the agent leaves the world, or the session ends. */
  readonly signal: AbortSignal;

  readonly #life: Life;
  readonly #prefix = `${crypto.getRandomValues(new Uint32Array(1)).join()}-`; // Of the conversations that it opens.

  /** @internal */
  constructor(life: Life, { params }: Joined) {
    this.id = life.id;
    this.params = params as Params;
    this.beliefs = life.beliefs;
    this.signal = life.abort.signal;
    this.#life = life;
  }

  get body(): Belief<Body> {
    const body = this.beliefs.get<Body>(this.id);
    if (!body) throw new Error(`${this.id} has left the world`);
    return body;
  }

  get time(): number {
    return this.#life.commons.time;
  }

  /** Asks for an action. A joint one is proposed to the mate, its first argument. */
  do<T = unknown>(action: string | DoOptions, ...args: unknown[]): Deed<T> {
    const { name, ...options } = typeof action === "string" ? { name: action } : action;
    const given = this.#life.commons.contract.args(name, args, asId);
    return this.#life.request("do", { action: text(name, "the action"), args: given, ...fields(options, DO) });
  }

  /** A belief in the content is passed on to those who hear. The value is the name of the conversation. */
  say(content: unknown, options: SayOptions = {}): Deed<string> {
    return this.#life.request("say", { content: plain(content, asNews), ...fields(options, SAY) });
  }

  /** Asks another agent a question, or for one of its public properties. */
  ask<T = unknown>(whom: Known, question: Topic, ...args: unknown[]): Deed<T> {
    return this.#converse("query-ref", whom, question, args);
  }

  /** Has another agent do an action, or achieve a goal. */
  request<T = unknown>(whom: Known, action: Topic, ...args: unknown[]): Deed<T> {
    return this.#converse("request", whom, action, args);
  }

  /** The oldest unread message that fits. */
  receive<T = unknown>(
    options: { where?: (message: Message<T>) => unknown; overheard?: boolean; timeout?: number } = {},
  ): Deed<Message<T>> {
    const { where = () => true, overheard = false, timeout } = options;
    const fits = (message: Message): unknown =>
      (message.overheard ? overheard : !message.conversation.startsWith(this.#prefix)) && where(message as Message<T>);
    return this.#until(() => this.#life.inbox.take(fits), timeout, "a message");
  }

  /** Answers a question; or agrees to a request or a proposal, and then ends when the action does. */
  answer(message: Message, content?: unknown): Deed {
    return this.#life.request("answer", {
      message: amount(message.id, "a message's id"),
      content: plain(content, asNews),
    });
  }

  refuse(message: Message, reason: string): Deed {
    return this.#life.request("answer", {
      message: amount(message.id, "a message's id"),
      refuse: words(reason, "the reason"),
    });
  }

  /** With 0, until the next step. */
  sleep(seconds: number): Deed<void> {
    const due = this.time + amount(seconds, "seconds") - SLACK;
    const { commons } = this.#life;
    const { seq } = commons;
    return this.#life.wait(() => (commons.seq > seq && this.time >= due ? succeeded(undefined) : undefined));
  }

  /** Waits until the condition gives something truthy, and gives that. */
  until<T>(condition: () => T, options: { timeout?: number } = {}): Deed<NonNullable<T>> {
    return this.#until(condition, options.timeout, "a condition");
  }

  /** Waits until it believes in an entity that fits, and gives the nearest. */
  find<T = Values>(
    kind: string,
    where: (belief: Belief<T>) => unknown = () => true,
    options: { timeout?: number } = {},
  ): Deed<Belief<T>> {
    return this.#until(() => this.beliefs.all<T>(kind).find(where), options.timeout, `a ${kind}`);
  }

  /** Makes a game in lock-step wait for slow work, even though this agent is also waiting for the game. */
  async think<T>(work: PromiseLike<T>): Promise<T> {
    this.#life.thoughts++;
    try {
      return await work;
    } finally {
      this.#life.thoughts--;
    }
  }

  /** Perceives a class or an entity once. The value lists the ids. */
  look(target: Known, properties: string[] = []): Deed<Id[]> {
    return this.#life.request("look", {
      target: id(target, "the target"),
      properties: listOf(text)(properties, "a property"),
    });
  }

  subscribe(target: Known | { channel: string }, options: Subscription = {}): Deed {
    return this.#subscribe(true, target, options);
  }

  unsubscribe(target: Known | { channel: string }, options: Pick<Subscription, "properties"> = {}): Deed {
    return this.#subscribe(false, target, options);
  }

  /** The way to within `reach` of a place, or null if there is none. */
  route(place: Known | Point | Vector, reach = 0): Deed<Route | null> {
    return this.#life.request("route", { place: pointOrPlain(place, asId), reach: amount(reach, "reach") });
  }

  /** It is held until it is released, or the session ends. */
  claim(entity: Known): Deed {
    return this.#life.request("claim", { entity: id(entity, "the entity") });
  }

  release(entity: Known): Deed {
    return this.#life.request("release", { entity: id(entity, "the entity") });
  }

  #subscribe(on: boolean, target: Known | { channel: string }, options: Subscription): Deed {
    const isChannel = typeof target === "object" && !isBelief(target);
    const what = isChannel ? fields(target, { channel: text }) : { target: id(target, "the target") };
    const rest = fields(options, { properties: listOf(text), threshold: amount });
    return this.#life.request("subscribe", { on, ...what, ...rest });
  }

  #until<T>(condition: () => unknown, timeout: number | undefined, what: string): Deed<T> {
    const due = timeout === undefined ? Infinity : this.time + amount(timeout, "timeout") - SLACK;
    return this.#life.wait(() => {
      const found = condition();
      if (found) return succeeded(found);
      if (this.time < due) return undefined;
      return { state: "expired", code: "timeout", reason: `${this.id} waited in vain for ${what}`, value: null };
    });
  }

  #converse<T>(performative: string, whom: Known, topic: Topic, args: unknown[]): Deed<T> {
    const { name, ...options } = typeof topic === "string" ? { name: topic } : topic;
    const life = this.#life;
    const terms = {
      ...options,
      to: id(whom, "the other agent"),
      conversation: `${this.#prefix}${life.commons.requested}`,
    };
    const content = { name: text(name, "the name"), args: life.commons.contract.args(name, args, asNews) };
    const sent = life.request("say", { content, ...fields({ ...terms, performative }, SAY) });
    const next = (): Message | undefined => life.inbox.take((each) => each.conversation === terms.conversation);
    const poll = (): Ending | undefined => {
      if (sent.ending && sent.state !== "succeeded") return sent.ending;
      let message = next();
      while (message?.performative === "agree") message = next();
      if (!message) return undefined;
      if (message.performative === "inform") return succeeded(message.content);
      const { code = "refused", reason = `${terms.to} would not` } = (message.content ?? {}) as Partial<Ending>;
      const state = message.performative !== "failure" ? "refused" : code === "timeout" ? "expired" : "failed";
      return { state, code, reason, value: null };
    };
    return life.wait(poll, () => void this.say(null, { ...terms, performative: "cancel" }));
  }
}
