// The keyboard, and the two dialogs.
import { byId, h, table } from "./dom.js";

const KEYS = [
  ["Space", "Play or pause"],
  ["← →", "One step; with Shift, twenty"],
  ["Home, End", "The start; the end or the present"],
  ["[  ]", "Slower, faster"],
  ["↑ ↓", "The agent before, or the next"],
  ["/", "Find an agent"],
  ["1 to 6", "The panels"],
  ["B", "Enlarge the agent's brain, or return to the map"],
  ["W A S D", "Move the map, or the brain"],
  ["+  −  0", "Zoom in, zoom out, fit"],
  ["F, C", "Follow the agent; show everyone's sight"],
];

export function openDialog(title, body, button, then = () => {}) {
  const dialog = byId("dialog");
  dialog.replaceChildren(h("h2", { id: "dialog-title" }, title), body, h("form.row", { method: "dialog" }, h("button.primary", { value: "yes" }, button)));
  dialog.returnValue = "";
  dialog.onclose = () => dialog.returnValue && then();
  if (!dialog.open) dialog.showModal();
}

export function bindKeys(app) {
  const { timeline, roster, lens, stage: { camera } } = app;
  const press = (id) => () => byId(id).hidden || byId(id).click();
  byId("help").onclick = () => openDialog("Keys", table(KEYS), "Close");
  const pan = (x, y) => () => (lens.isOpen ? lens : camera).pan(x, y);
  const zoom = (id) => () => byId(lens.isOpen ? `lens-${id}` : id).click();
  const anywhere = {
    "[": () => timeline.shift(-1), "]": () => timeline.shift(1), "/": () => byId("filter").focus(), "?": press("help"),
    w: pan(0, -60), a: pan(-60, 0), s: pan(0, 60), d: pan(60, 0), b: () => (lens.isOpen ? lens.close() : lens.open()),
    "+": zoom("in"), "=": zoom("in"), "-": zoom("out"), 0: zoom("fit"), f: press("follow"), c: press("all"),
  };
  const sideways = (by) => (event) =>
    event.target.closest("#tabs") ? app.moveTab(by) : timeline.step(by * (event.shiftKey && !app.about.player ? 20 : 1));
  const moving = {
    ArrowLeft: sideways(-1), ArrowRight: sideways(1), ArrowUp: () => roster.move(-1), ArrowDown: () => roster.move(1),
    Home: () => timeline.go(0), End: () => timeline.end(),
  };
  document.addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest('dialog, select, input[type="text"], input[type="search"]')) return;
    const scrolls = target.closest("#panel, #lens-view") && ["ArrowUp", "ArrowDown"].includes(event.key);
    const pressable = target.closest('button, input[type="checkbox"]') && !target.closest("#agents, #tabs");
    let action = anywhere[event.key.toLowerCase()] ?? (scrolls ? null : moving[event.key]);
    if (event.key === "Escape" && lens.isOpen) action = () => lens.close();
    if (event.key === " " && !pressable) action = () => timeline.toggle();
    if (/^[1-9]$/.test(event.key)) action = () => byId("tabs").children[Number(event.key) - 1]?.click();
    if (!action) return;
    event.preventDefault();
    action(event);
  });
}
