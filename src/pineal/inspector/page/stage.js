// The two maps together: their layout, their one camera, and their controls.
import { Camera } from "./camera.js";
import { byId, nameOf, setText } from "./dom.js";
import { WorldMap } from "./map.js";

export class Stage {
  camera = new Camera();
  ground = null;
  about = { looks: [], regions: [] };
  time = 0;
  unit = 1; // The size of a cell, on a plane that has none.
  chosen = null;
  eyes = null; // Whose beliefs are shown.
  allCones = false;
  extent = null;
  frame = -1;

  constructor(app) {
    this.truth = new WorldMap(byId("truth"), this, false);
    this.believed = new WorldMap(byId("believed"), this, true);
    this.maps = [this.truth, this.believed];
    for (const map of this.maps) {
      this.camera.steerBy(map.canvas, (x, y) => app.clicked(map.at(x, y), map.toWorld(x, y)));
      new ResizeObserver(() => this.redraw()).observe(map.canvas);
    }
    byId("in").onclick = () => this.camera.scale(1.4);
    byId("out").onclick = () => this.camera.scale(1 / 1.4);
    byId("fit").onclick = () => Object.assign(this.camera, { fitted: true, following: false, moved: true });
    byId("follow").onclick = () => Object.assign(this.camera, { following: !this.camera.following, fitted: false, moved: true });
    byId("all").onclick = () => {
      byId("all").setAttribute("aria-pressed", (this.allCones = !this.allCones));
      this.redraw();
    };
    const paint = (now) => {
      requestAnimationFrame(paint);
      this.paint(now);
    };
    requestAnimationFrame(paint);
  }

  redraw() {
    this.camera.moved = true;
  }

  show(view, about, ground, smoothly) {
    const eyes = about.player ?? view.chosen ?? null;
    const same = view.frame === this.frame && eyes === this.eyes && about === this.about;
    if (ground !== this.ground) this.extent = null;
    Object.assign(this, { about, ground, eyes, time: view.time, frame: view.frame, chosen: view.chosen });
    this.redraw();
    if (same) return;
    const withOwn = (part) => [part, { ...view.believed?.[part], ...view.truth[part] }]; // A crowd's are not all sent.
    const truth = view.truth && { ...view.truth, ...Object.fromEntries(["cones", "routes", "bubbles"].map(withOwn)) };
    this.truth.show(truth, smoothly);
    this.believed.show(view.believed, smoothly);
    this.measure();
    this.truth.section.hidden = byId("all").hidden = Boolean(about.player);
    const name = eyes && nameOf(eyes);
    setText(this.believed.section.querySelector("h2"), about.player ? "What you know" : view.believed ? `As ${name} believes it` : "As an agent believes it");
    const nowhere = !ground && "Nothing here has a position.";
    const unseen = about.sampled && view.agents.some(([ref]) => ref === eyes) ? `This debrief holds only the first ${about.sampled.agents} minds.` : `${name} perceives nothing.`;
    this.blank(this.truth, !truth?.things.length && nowhere);
    this.blank(this.believed, !eyes ? "Choose an agent." : !view.believed ? unseen : !view.believed.things.length && nowhere);
  }

  blank(map, words) {
    Object.assign(map.section.querySelector(".blank"), { hidden: !words, textContent: words || "" });
  }

  /** On an open plane, the extent grows to hold all that has been shown. */
  measure() {
    const { ground } = this;
    if (ground) {
      this.extent = [0, 0, ground.width * ground.scale, ground.height * ground.scale];
      return;
    }
    for (const map of this.maps) {
      for (const { toX: x, toY: y } of map.things.values()) {
        const [left, top, right, bottom] = this.extent ?? [x, y, x, y];
        this.extent = [Math.min(left, x - 3), Math.min(top, y - 3), Math.max(right, x + 3), Math.max(bottom, y + 3)];
      }
    }
    const [left, top, right, bottom] = this.extent ?? [0, 0, 1, 1];
    this.unit = Math.max(1, Math.max(right - left, bottom - top) / 120);
  }

  /** The maps go side by side, or one above the other, whichever makes them larger. */
  arrange([left, top, right, bottom]) {
    const { clientWidth: width, clientHeight: height, classList } = byId("maps");
    const size = (across, down) => Math.min(across / (right - left), down / (bottom - top));
    const bias = classList.contains("stacked") ? 1.1 : 0.9;
    classList.toggle("stacked", size(width, height / 2 - 50) * bias > size(width / 2, height - 50));
  }

  paint(now) {
    const { camera, believed: { canvas } } = this;
    if (!camera.moved && this.maps.every((map) => map.settled)) return;
    this.maps.forEach((map) => map.advance(now));
    if (this.extent) this.arrange(this.extent);
    if (this.extent && camera.fitted) camera.fit(this.extent, canvas.clientWidth, canvas.clientHeight);
    const followed = camera.following && (this.truth.things.get(this.eyes) ?? this.believed.things.get(this.eyes));
    if (followed) Object.assign(camera, { x: followed.x, y: followed.y });
    byId("follow").setAttribute("aria-pressed", camera.following);
    camera.moved = false;
    this.maps.forEach((map) => map.section.hidden || map.draw());
  }
}
