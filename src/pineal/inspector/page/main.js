// Asks for one view at a time, and hands it to the maps, the list, the timeline and the open panel.
import { costsPanel } from "./costs.js";
import { byId, h, nameOf, refill, setText } from "./dom.js";
import { Ground } from "./ground.js";
import { bindKeys, openDialog } from "./keys.js";
import { Lens } from "./lens.js";
import { beliefsPanel, whyPanel } from "./minds.js";
import { resultPanel } from "./result.js";
import { Roster } from "./roster.js";
import { seatPanel } from "./seat.js";
import { openSource } from "./sources.js";
import { Stage } from "./stage.js";
import { storyPanel } from "./story.js";
import { talkPanel } from "./talk.js";
import { Timeline } from "./timeline.js";

const PANELS = {
  seat: ["Orders", seatPanel], result: ["Debrief", resultPanel], why: ["Why", whyPanel], beliefs: ["Beliefs", beliefsPanel],
  talk: ["Talk", talkPanel], story: ["Story", storyPanel], costs: ["Costs", costsPanel],
};
const BUSY = 60; // Milliseconds between questions while time runs,
const CALM = 200; // while a live game is paused or rewound,
const RETRY = 2000; // and after a failure.

class App {
  about = null;
  view = null;
  game = null; // How a live game stands.
  plot = null;
  chosen = null;
  goal = "";
  everyone = false;
  panel = null;
  panels = {};
  parts = new Map();
  hurried = false;
  wake = () => {};

  constructor(source) {
    this.source = source;
    this.stage = new Stage(this);
    this.lens = new Lens();
    this.roster = new Roster(this);
    this.timeline = new Timeline(this);
    byId("export").onclick = () => h("a", { href: "debrief.html", download: "" }).click();
    bindKeys(this);
  }

  hurry() {
    this.hurried = true;
    this.wake();
  }

  choose(ref) {
    this.chosen = ref;
    this.render();
    this.hurry();
  }

  askWhyNot(goal) {
    this.goal = goal;
    this.hurry();
  }

  showEveryone(on) {
    this.everyone = on;
    this.hurry();
  }

  /** A player's click on anything but an agent is a place to walk to. */
  clicked(ref, point) {
    const isAgent = this.view?.agents.some(([each]) => each === ref);
    if (this.about.player && !isAgent) this.command({ do: "walk", to: point });
    else if (ref) this.choose(ref);
  }

  /** One at a time, so that they arrive in order. */
  command(command) {
    const send = () => this.source.ask("command", command).then(() => this.hurry(), (error) => this.trouble(error));
    this.sending = (this.sending ?? Promise.resolve()).then(send);
  }

  trouble(error) {
    const words = error instanceof TypeError && /fetch|load failed/i.test(error.message) ? "Pineal has stopped serving this page." : error?.message;
    Object.assign(byId("trouble"), { hidden: !error, textContent: words ?? "" });
  }

  get tabs() {
    if (this.about.player) return ["seat", "why", "beliefs", "talk"];
    return ["why", "beliefs", "talk", "story", "costs", ...(this.about.result ? ["result"] : [])];
  }

  open(name) {
    this.panel = name;
    this.panels[name] ??= PANELS[name][1](this);
    byId("panel").replaceChildren(this.panels[name].element);
    byId("panel").setAttribute("aria-labelledby", `tab-${name}`);
    byId("panel").scrollTop = 0;
    const tab = (each) => h("button", PANELS[each][0], {
      id: `tab-${each}`, role: "tab", "aria-selected": each === name, tabIndex: each === name ? 0 : -1, onclick: () => this.open(each),
    });
    const focused = byId("tabs").contains(document.activeElement);
    refill(byId("tabs"), [this.tabs, name], () => this.tabs.map(tab));
    if (focused) byId(`tab-${name}`).focus();
    this.render();
    this.hurry();
  }

  moveTab(by) {
    this.open(this.tabs.at((this.tabs.indexOf(this.panel) + by) % this.tabs.length));
  }

  async learnAbout() {
    const played = this.about?.player;
    const about = (this.about = await this.source.ask("about"));
    document.title = `${about.title} · Pineal`;
    setText(byId("title"), about.title);
    document.body.classList.toggle("playing", Boolean(about.player));
    byId("export").hidden = Boolean(about.player || about.sampled);
    if (played && !about.player) Object.assign(this.timeline, { marks: [], span: { ...this.timeline.span, last: -1 } });
    const showsResult = about.result && (played || about.sampled);
    this.open(showsResult ? "result" : this.tabs.includes(this.panel) ? this.panel : this.tabs[0]);
  }

  async part(kind, name, make = (data) => data) {
    if (name && !this.parts.has(name)) this.parts.set(name, make(await this.source.ask("part", { kind, name })));
    return this.parts.get(name) ?? null;
  }

  async refresh() {
    const { timeline, chosen, goal, everyone, panel } = this;
    const [moves, wasLive, before] = [timeline.moves, timeline.live, this.view];
    const { span, game, view } = await this.source.ask("view", { ...timeline.question(), chosen, goal, everyone, panel });
    this.game = game;
    timeline.take(span, view, moves === timeline.moves);
    if (!view) {
      setText(byId("mode"), span.closed ? "This recording holds no step" : "Waiting for the game's first step");
      return this.welcome();
    }
    if (!before || (wasLive && span.closed)) await this.learnAbout(); // It may have ended since the page was opened.
    const ground = await this.part("level", view.level, (data) => new Ground(data));
    this.plot = await this.part("plot", view.plot);
    if (this.about.player && view.truth) return this.learnAbout(); // The game ended between two questions.
    this.view = view;
    const onward = before && view.time >= before.time && view.time - before.time < 5;
    this.stage.show(view, this.about, ground, timeline.running && onward && !matchMedia("(prefers-reduced-motion)").matches);
    if (!this.chosen && !this.about.player && view.agents.length) this.choose((view.agents.find((agent) => agent[3]) ?? view.agents[0])[0]);
    this.render();
    this.welcome();
  }

  welcome() {
    if (this.welcomed || !this.about.player || !this.game?.paused || this.view?.time) return;
    this.welcomed = true;
    const hint = "You see only what your character perceives or is told. Click the map to walk. Space pauses, and you can give orders meanwhile.";
    const body = h("div", this.game.seat.briefing && h("p", this.game.seat.briefing), h("p.dim", hint));
    openDialog(`You are ${nameOf(this.about.player)}`, body, "Start", () => this.command({ do: "resume" }));
  }

  render() {
    const { view } = this;
    if (!view) return;
    const scenes = view.scenes ?? this.game?.seat?.scenes ?? []; // A player is told only of its own.
    refill(byId("scenes"), scenes, () => scenes.map((name) => h("span.chip.scene", name)));
    refill(byId("measures"), view.measures, () => view.measures?.map(([name, value]) => h("span", `${name} `, h("b", value))));
    this.roster.show(view);
    this.timeline.show(view);
    this.panels[this.panel].update(view);
    this.lens.show(view);
  }

  async run() {
    for (;;) {
      const began = performance.now();
      let wait = RETRY;
      this.hurried = false;
      try {
        if (!this.about) await this.learnAbout();
        await this.refresh();
        this.trouble(null);
        wait = this.timeline.running ? BUSY : this.timeline.live ? CALM : null;
      } catch (error) {
        this.trouble(error);
      }
      if (document.hidden && wait) wait = Math.max(wait, 1000);
      await new Promise((resolve) => {
        this.wake = () => resolve(null);
        if (this.hurried && wait !== RETRY) setTimeout(resolve);
        else if (wait !== null) setTimeout(resolve, Math.max(began + wait - performance.now(), 10));
      });
    }
  }
}

openSource().then((source) => new App(source).run());
