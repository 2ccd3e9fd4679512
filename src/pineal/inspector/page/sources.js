// Where answers come from: the server, or in a debrief, the samples that the file itself holds.
import { byId } from "./dom.js";

class Server {
  async ask(question, body = {}) {
    const response = await fetch(question, { method: "POST", body: JSON.stringify(body) });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }
}

class Samples {
  constructor({ pool, rest, samples }) {
    this.pool = pool;
    this.samples = samples;
    this.opened = new Map();
    this.rest = this.open(rest);
  }

  /** A list in the pool is 0 and its items' numbers; a dict is 1 and those of its keys and values. */
  open(number) {
    const value = this.pool[number];
    if (!Array.isArray(value)) return value;
    if (!this.opened.has(number)) {
      const parts = value.slice(1).map((each) => this.open(each));
      const pairs = () => parts.flatMap((part, index) => (index % 2 ? [[parts[index - 1], part]] : []));
      this.opened.set(number, value[0] ? Object.fromEntries(pairs()) : parts);
    }
    return this.opened.get(number);
  }

  async ask(question, asked = {}) {
    if (question === "about") return this.rest.about;
    if (question === "part") return this.rest.parts[asked.name];
    const marks = this.rest.span.marks.filter(([frame]) => frame > asked.marksAfter);
    return { span: { ...this.rest.span, marks }, game: null, view: this.view(asked) };
  }

  view({ frame, onward, ahead, chosen, goal, everyone }) {
    const { frames } = this.rest;
    const sample = (index) => this.open(this.samples[index]);
    const wanted = Math.min(Math.max(frame ?? Infinity, frames[0]), frames.at(-1));
    let index = onward ? frames.findIndex((each) => each >= wanted) : frames.findLastIndex((each) => each <= wanted);
    let spent = 0;
    while (ahead && index + 1 < frames.length) {
      const gap = Math.max(sample(index + 1).world.time - sample(index).world.time, 0);
      if (spent + gap > ahead) break;
      [spent, index] = [spent + gap, index + 1];
    }
    const { world, minds } = sample(index);
    const mind = minds[chosen] ?? { chosen, why: null };
    const hears = (message) => message.heard.some(([who]) => who === chosen);
    const talk = this.rest.talk
      .filter((each) => each.frame <= world.frame && (everyone || !chosen || each.from === chosen || each.to === chosen || hears(each)))
      .slice(-80)
      .map((each) => ({ ...each, heard: each.heard.filter(([, at]) => at <= world.frame) }));
    return { ...world, ...mind, whyNot: mind.whyNots?.[goal], talk, costs: this.rest.costs, spent };
  }
}

export async function openSource() {
  if (!byId("recorded")) return new Server();
  const bytes = Uint8Array.from(atob(byId("recorded").textContent), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Samples(await new Response(stream).json());
}
