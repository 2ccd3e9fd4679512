// Which moment is shown. At the present of a live game the controls work the game itself; elsewhere, the playback.
import { byId, h, nameOf, refill, seconds, setOptions, setText } from "./dom.js";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8];
const PLAY = "M4 2.5v11l9.5-5.5z";
const PAUSE = "M4 3h3v10H4zM9 3h3v10H9z";

export class Timeline {
  frame = null; // Null is the present.
  onward = false; // Where only some frames can be shown, the next is meant.
  playing = false;
  speed = 1;
  owed = 0; // Game time that playback has yet to cover.
  ticked = 0;
  moves = 0; // An answer to a question from before a move is out of date.
  span = { first: 0, last: -1, seconds: 0, closed: true };
  marks = [];

  constructor(app) {
    this.app = app;
    byId("play").onclick = () => this.toggle();
    byId("back").onclick = () => this.step(-1);
    byId("step").onclick = () => this.step(1);
    byId("now").onclick = () => this.end();
    byId("scrub").oninput = () => this.go(Number(byId("scrub").value), Number(byId("scrub").value) > this.frame);
    byId("speed").onchange = () => this.setSpeed(Number(byId("speed").value) || null);
  }

  get live() {
    return !this.span.closed;
  }

  get driving() {
    return this.live && this.frame === null && Boolean(this.app.game);
  }

  get running() {
    return this.driving ? !this.app.game.paused : this.playing || (this.live && this.frame === null);
  }

  go(frame, onward = false) {
    if (this.app.about.player) return;
    const inside = frame === null ? null : Math.min(Math.max(frame, this.span.first), this.span.last);
    Object.assign(this, { frame: inside, onward, playing: false, owed: 0, moves: this.moves + 1 });
    this.app.hurry();
  }

  end() {
    this.go(this.live ? null : this.span.last);
  }

  toggle() {
    if (this.driving) return this.app.command({ do: this.app.game.paused ? "resume" : "pause" });
    const [shown, playing] = [this.frame ?? this.app.view?.frame ?? 0, !this.running];
    this.go(playing && !this.live && shown >= this.span.last ? this.span.first : shown);
    Object.assign(this, { playing, ticked: performance.now() });
  }

  step(by) {
    const atEnd = this.frame === null || this.frame >= this.span.last;
    if (by > 0 && atEnd && this.live && this.app.game) {
      this.go(null);
      this.app.command({ do: "step" });
    } else {
      if (this.driving && !this.app.about.player) this.app.command({ do: "pause" });
      this.go((this.frame ?? this.app.view?.frame ?? 0) + by, by > 0);
    }
  }

  setSpeed(speed) {
    if (this.driving) this.app.command({ do: "speed", speed });
    else this.speed = speed ?? 1;
  }

  /** One notch faster, or with -1 slower. */
  shift(by) {
    const select = byId("speed");
    select.selectedIndex = Math.min(Math.max(select.selectedIndex + by, 0), select.length - 1);
    select.onchange();
  }

  question() {
    const now = performance.now();
    if (this.playing) this.owed += Math.min((now - this.ticked) / 1000, 1) * this.speed;
    this.ticked = now;
    const { frame, onward, owed } = this;
    return { frame, onward, ahead: this.playing ? owed : 0, marksAfter: this.span.last };
  }

  take(span, view, upToDate) {
    this.marks.push(...span.marks);
    this.span = span;
    if (!view || !upToDate) return;
    if (this.frame !== null || span.closed) this.frame = view.frame;
    this.owed -= view.spent;
    if (this.playing && view.frame >= span.last) this.end();
  }

  show(view) {
    const { span, running, driving, app } = this;
    byId("play").setAttribute("aria-label", running ? "Pause" : "Play");
    byId("play").querySelector("path").setAttribute("d", running ? PAUSE : PLAY);
    byId("back").hidden = Boolean(app.about.player);
    byId("now").hidden = !this.live || this.frame === null;
    refill(byId("clock"), [view.time, span.seconds, this.frame === null], () => [
      h("b", seconds(view.time)),
      this.frame !== null && h("span.dim", ` / ${seconds(span.seconds)}`),
    ]);
    byId("clock").title = `Step ${view.step}`;
    Object.assign(byId("scrub"), { min: span.first, max: span.last, value: this.frame ?? span.last });
    byId("scrub").setAttribute("aria-valuetext", seconds(view.time));
    const speed = driving ? app.game.speed : this.speed;
    const speeds = [...new Set([...SPEEDS, speed ?? 1])].sort((a, b) => a - b).map((each) => [String(each), `${each}×`]);
    setOptions(byId("speed"), driving && !app.about.player ? [...speeds, ["0", "Own pace"]] : speeds);
    if (this.shownSpeed !== `${driving} ${speed}`) byId("speed").value = String(speed ?? 0);
    this.shownSpeed = `${driving} ${speed}`;
    const state = app.about.player ? `You are ${nameOf(app.about.player)}` : driving && !running ? "Paused" : "Live";
    setText(byId("mode"), !this.live ? (app.about.sampled ? "Debrief" : "Recording") : this.frame === null ? state : "Rewound");
    byId("mode").classList.toggle("live", this.live && this.frame === null);
    this.showMarks();
  }

  showMarks() {
    const { first, last } = this.span;
    const share = (frame) => (100 * (frame - first)) / (last - first || 1);
    refill(byId("marks"), [this.marks.length, first, Math.round(200 * Math.log(last - first + 1))], () => {
      const [scenes, others] = [new Map(), new Map()];
      for (const [frame, , kind, text] of this.marks.filter(([at]) => at >= first)) {
        const begun = kind === "scene" && text.match(/^the scene "(.*)" begins$/s);
        if (begun) scenes.set(frame, [...(scenes.get(frame) ?? []), begun[1]]);
        else if (kind !== "scene") others.set(`${kind} ${Math.round(4 * share(frame))}`, h(`span.${kind}`, { title: text, style: { left: `${share(frame)}%` } }));
      }
      const starts = [...scenes.keys(), last];
      const band = ([frame, names], index) =>
        h("span.scene", { style: { left: `${share(frame)}%`, width: `${share(starts[index + 1]) - share(frame)}%` } }, names.join(" + "));
      return [[...scenes].map(band), [...others.values()]];
    });
  }
}
