// One of the chosen agent's brains, drawn large in place of the maps. Time and the panels go on working beside it.
import { drawBrain } from "./brains.js";
import { byId, h, nameOf, patch } from "./dom.js";
import { MEANINGS, SIGNS } from "./options.js";

const ZOOM = { step: 1.25, least: 0.1, legible: 0.9, natural: 1.25, most: 3, margin: 26 };

export class Lens {
  view = null;
  wanted = null; // The key of the brain to show.
  shown = null; // It stays, faded, while it is not running.
  scale = null; // With none, it is as near to whole as can be read.

  constructor() {
    [this.element, this.port] = [byId("lens"), byId("lens-view")];
    byId("lens-close").onclick = () => this.close();
    byId("lens-in").onclick = () => this.zoom(this.drawnAt * ZOOM.step);
    byId("lens-out").onclick = () => this.zoom(this.drawnAt / ZOOM.step);
    byId("lens-fit").onclick = () => this.zoom(this.whole());
    byId("lens-brains").onclick = ({ target }) => target.closest("button") && this.open(target.closest("button").dataset.key);
    this.port.onpointermove = (event) => event.buttons === 1 && event.pointerType === "mouse" && event.target !== this.port && this.picture && this.pan(-event.movementX, -event.movementY);
    new ResizeObserver(() => this.resize()).observe(this.element);
  }

  get isOpen() {
    return !this.element.hidden;
  }

  /** A tree or a chart, which is scaled as a whole. The other forms flow as text. */
  get picture() {
    return this.port.querySelector(":scope > div > svg");
  }

  open(key = this.wanted) {
    if (!this.isOpen) this.opener = document.activeElement;
    Object.assign(this, { wanted: key, shown: null });
    this.element.hidden = false;
    byId("maps").inert = true;
    this.show(this.view);
  }

  close() {
    const hadFocus = this.element.contains(document.activeElement);
    this.element.hidden = true;
    byId("maps").inert = false;
    if (hadFocus) this.opener?.focus({ preventScroll: true });
  }

  pan(x, y) {
    this.port.scrollBy(x, y);
  }

  whole() {
    const { width, height } = this.picture?.viewBox.baseVal ?? {};
    const { offsetWidth, offsetHeight } = this.port;
    return width ? Math.min((offsetWidth - ZOOM.margin) / width, (offsetHeight - ZOOM.margin) / height, ZOOM.natural) : 1;
  }

  /** What is in the middle stays there. */
  zoom(scale) {
    const { port } = this;
    const middle = [(port.scrollLeft + port.clientWidth / 2) / port.scrollWidth, (port.scrollTop + port.clientHeight / 2) / port.scrollHeight];
    this.scale = Math.min(Math.max(scale, ZOOM.least), ZOOM.most);
    this.resize();
    if (this.picture) port.scrollTo(middle[0] * port.scrollWidth - port.clientWidth / 2, middle[1] * port.scrollHeight - port.clientHeight / 2);
  }

  resize() {
    if (!this.isOpen) return;
    const { picture } = this;
    this.drawnAt = this.scale ?? Math.max(this.whole(), ZOOM.legible);
    this.port.style.setProperty("--scale", this.drawnAt);
    for (const side of picture ? ["width", "height"] : []) this.port.style.setProperty(`--${side}`, `${picture.viewBox.baseVal[side]}px`);
  }

  show(view) {
    this.view = view;
    if (!this.isOpen || !view) return;
    const [brains, before] = [view.why?.brains ?? [], this.shown];
    const stays = before?.agent === view.chosen;
    const brain = brains.find((each) => each.key === this.wanted) ?? (stays ? null : brains[0]);
    this.shown = brain ? { brain, agent: view.chosen, goal: view.why.chain[brain.serves]?.goal } : stays ? before : null;
    if (brain) this.wanted = brain.key;
    const drawn = this.shown?.brain;

    const tab = (each) => h("button", { "data-key": each.key, "aria-pressed": each === brain }, h("b", each.name), ` ${each.kind}`);
    patch(byId("lens-brains"), [view.chosen, brains.map((each) => each.key), brains.indexOf(brain)], () => [
      h("b", view.chosen && nameOf(view.chosen)), brains.map((each) => [h("span.dim", "›"), tab(each)]),
    ]);
    patch(byId("lens-words"), [view.chosen, drawn?.words, this.shown?.goal, !brain], () => drawn && this.caption(brain));
    const flows = ["tree", "states"].includes(drawn?.form) ? "" : "flows";
    patch(this.port, [drawn, !brain, view.chosen], () => h(`div.${flows}.${drawn && !brain ? "past" : ""}`, { "data-key": this.wanted },
      drawn ? drawBrain(drawn, true) : h("p.dim", view.chosen ? `${nameOf(view.chosen)} is following no brain at this moment.` : "Choose an agent.")));
    if (drawn && (!before || before.brain.key !== drawn.key)) this.begin();
    else this.resize();
  }

  /** Only when a brain is first shown is it scrolled to where the action is. After that, the scroll is the user's. */
  begin() {
    this.scale = null;
    this.resize();
    this.port.scrollTo(0, 0);
    [...this.port.querySelectorAll(".box.chosen")].at(-1)?.scrollIntoView({ block: "center", inline: "center" });
  }

  caption(running) {
    const { brain, goal } = this.shown;
    const signs = Object.entries(MEANINGS[brain.form] ?? {}).map(([mark, words]) => h(`span.${mark}`, h("span.sign", SIGNS[mark]), ` ${words}`));
    const arrows = brain.form === "states" && h("span", "It came by the thick arrow, and may leave by the blue ones.");
    return [
      h("div.facts", goal && h("span", "To ", h("b", goal)), signs, arrows),
      h("p", running ? brain.words : `"${brain.name}" is not running at this moment. This is how it was last shown.`),
    ];
  }
}
