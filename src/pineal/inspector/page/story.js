// The storyline: its scenes in order, their landmarks, the cast, and what has gone wrong.
import { h, nameOf, refill, seconds, table } from "./dom.js";

/** The scenes in rows, each one row after the first that can lead to it. */
function tiers({ start, scenes, transitions }) {
  const [rows, placed] = [[], new Set()];
  let row = start;
  while (row.length) {
    rows.push(row);
    row.forEach((name) => placed.add(name));
    const reached = transitions.filter(([sources]) => sources.every((name) => placed.has(name))).flatMap(([, targets]) => targets);
    row = [...new Set(reached)].filter((name) => Object.hasOwn(scenes, name) && !placed.has(name));
  }
  const rest = Object.keys(scenes).filter((name) => !placed.has(name));
  return rest.length ? [...rows, rest] : rows;
}

export function storyPanel(app) {
  const element = h("div", { id: "story" });
  const update = ({ story, frame }) => {
    const { plot, timeline } = app;
    const past = timeline.marks.filter(([at]) => at <= frame);
    const jump = ([at, time]) => h("button.link", { onclick: () => timeline.go(at, true), title: "Go to that moment" }, seconds(time));
    const landmark = ([name, after, optional]) => {
      const [reached, late] = [Object.hasOwn(story.reached, name), story.late.includes(name)];
      const mark = past.findLast(([, , kind, text]) => kind === "landmark" && text.startsWith(`the landmark "${name}" is `));
      const sign = reached ? h("span.good", "✓") : late ? h("span.bad", "!") : h("span.dim", "○");
      const words = h("span", { title: after.length ? `After ${after.join(", ")}` : "" }, name, optional && !reached && h("span.dim", " (optional)"));
      return h("li", sign, words, reached && (mark ? jump(mark) : seconds(story.reached[name])));
    };
    const card = (name, row, rows) => {
      const status = !Object.hasOwn(story.scenes, name) ? "" : story.scenes[name] === null ? "awaits its players" : "in play";
      const leads = plot.transitions.filter(([sources]) => sources.includes(name)).flatMap(([, targets]) => targets);
      const detours = leads.filter((target) => !(rows[row + 1] ?? ["end"]).includes(target));
      return h(status ? "div.scene-card.now" : "div.scene-card",
        h("div.goal", h("b", name), h("p", status)), h("ul", plot.scenes[name].map(landmark)), detours.length > 0 && h("p", `may lead to ${detours.join(", ")}`));
    };
    refill(element, [story, past.length, plot?.name], () => {
      if (!story || !plot) return h("p.dim", "This world has no story. An organisation gives it one.");
      const faults = past.filter(([, , kind]) => kind === "overdue" || kind === "violation").slice(-30);
      return [
        h("h3", story.ended ? `${plot.name}: ended` : plot.name),
        tiers(plot).map((row, index, rows) => [index > 0 && h("div.between", "↓"), h("div.tier", row.map((name) => card(name, index, rows)))]),
        faults.length > 0 && [h("h3", "Overdue and broken"), faults.map((mark) => h("p", jump(mark), ` ${mark[3]}`))],
        h("h3", "Cast"),
        table(Object.entries(story.cast).map(([role, refs]) => [role, refs.slice(0, 8).map(nameOf).join(", ") + (refs[8] ? `, and ${refs.length - 8} more` : "") || "–"])),
      ];
    });
  };
  return { element, update };
}
