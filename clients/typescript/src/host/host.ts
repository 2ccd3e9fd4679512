import { Contract } from "../contract.js";
import { Link, type LinkOptions } from "../link.js";
import { nextTask } from "../platform.js";
import type { Id, News, Welcome } from "../wire.js";
import { Agent } from "./agent.js";
import { type Commons, Life } from "./life.js";

/** It is called once for each body that has this mind. The agent stands idle when it has returned. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- The contract has the types, and the user names them.
export type Mind = (me: Agent<any, any>) => unknown;

export interface HostOptions extends LinkOptions {
  /** By the names under which the server awaits them. */
  minds: Record<string, Mind>;
}

const MOST_REQUESTS = 100; // In one reply, for each agent and once more.

/** Runs minds for a game that is elsewhere. */
export class Host {
  /** Resolves when the session has ended well, and rejects with a `LinkError` otherwise. */
  readonly closed: Promise<void>;

  readonly #link: Link<News>;
  readonly #minds: Record<string, Mind>;
  readonly #commons: Commons;
  readonly #lives = new Map<Id, Life>();
  /** Those for whom the game no longer waits, until they are next seen to wait for it. */
  readonly #strays = new WeakSet<Life>();
  readonly #patience: number;

  static async connect(options: HostOptions): Promise<Host> {
    for (const [name, mind] of Object.entries(options.minds)) {
      if (typeof mind !== "function") throw new TypeError(`the mind ${name} must be a function`);
    }
    const link = new Link<News>("news", { role: "minds", minds: Object.keys(options.minds) }, options);
    return new Host(link, await link.welcome.promise, options);
  }

  private constructor(link: Link<News>, welcome: Welcome, options: HostOptions) {
    const contract = new Contract(welcome.contract);
    this.#link = link;
    this.#minds = options.minds;
    this.#patience = welcome.patience;
    this.#commons = { contract, report: link.report, outbox: [], owners: new Map(), requested: 0, seq: 0, time: 0 };
    this.closed = link.closed.promise.finally(() => {
      for (const life of this.#lives.values()) life.leave("closed", "the session has ended");
    });
    link.listen((news) => void this.#attend(news));
  }

  /** False while it is trying to reconnect, and once the session is over. */
  get connected(): boolean {
    return this.#link.connected;
  }

  /** The server cancels the agents' actions, and they stand idle until another host takes their minds. */
  close(): Promise<void> {
    this.#link.close();
    return this.closed;
  }

  async #attend(news: News): Promise<void> {
    this.#take(news);
    const lives = [...this.#lives.values()].filter(({ id }) => news.turn === null || id === news.turn);
    await this.#settle(lives);
    if (news.lockstep) await this.#outwait(lives);
    const due = this.#commons.outbox.splice(0, MOST_REQUESTS * (this.#lives.size + 1));
    this.#link.send({ type: "reply", seq: news.seq, requests: due.map(({ request }) => request) });
  }

  #take({ seq, time, left, joined, beliefs, endings, messages }: News): void {
    const [commons, lives] = [this.#commons, this.#lives];
    Object.assign(commons, { seq, time });
    for (const id of left) {
      lives.get(id)?.leave("removed", `${id} has left the world, or a save was loaded`);
      lives.delete(id);
    }
    for (const { agent } of joined) lives.set(agent, new Life(agent, commons));
    for (const percept of beliefs) lives.get(percept.agent)?.beliefs.take(percept);
    for (const ended of endings) commons.owners.get(ended.id)?.end(ended);
    for (const heard of messages) lives.get(heard.agent)?.inbox.put(heard);
    for (const each of joined) {
      const life = lives.get(each.agent);
      void life?.run(() => this.#minds[each.mind]?.(new Agent(life, each)));
    }
  }

  /** Lets the minds run until none wakes. One may be waiting for something that another does. */
  async #settle(lives: Life[]): Promise<void> {
    do await nextTask();
    while (lives.filter((life) => life.wake()).length > 0);
  }

  /** Waits for the minds that are busy, but not until the server would end the session. */
  async #outwait(lives: Life[]): Promise<void> {
    const giveUpAt = performance.now() + (this.#patience * 1000) / 2;
    for (;;) {
      for (const life of lives) if (!life.busy) this.#strays.delete(life);
      const busy = lives.filter((life) => life.busy && !this.#strays.has(life));
      if (busy.length === 0) return;
      if (performance.now() > giveUpAt) {
        for (const life of busy) this.#strays.add(life);
        const who = busy.map(({ id }) => id).join(", ");
        this.#link.report(
          `the game goes on without ${who}, after ${this.#patience / 2} s: half of the server's patience`,
        );
        return;
      }
      await new Promise((resolve) => setTimeout(resolve, 1));
      await this.#settle(lives);
    }
  }
}
