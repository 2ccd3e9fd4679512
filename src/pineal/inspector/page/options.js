// A brain's options as rows: a list of rules, scores with their bars, and the steps of a plan.
import { h } from "./dom.js";

export const SIGNS = { chosen: "▶\uFE0E", passed: "✓", failed: "✗", "": "" };
export const MEANINGS = {
  tree: { chosen: "running", passed: "succeeded", failed: "failed" },
  states: { chosen: "it is here", passed: "it ended here" },
  list: { chosen: "chosen", passed: "held", failed: "did not hold, or failed" },
  scores: { chosen: "chosen", passed: "chosen earlier", failed: "ruled out, or failed" },
  steps: { chosen: "under way", passed: "done", failed: "out of reach" },
  sets: { chosen: "chosen", passed: "fired", failed: "failed" },
};

export const markOf = (option) => option.mark || "unmarked";

/** The options as a forest. Each gets its `place` in the list, its `parent` and its `children`. */
export function nested(options) {
  const all = [];
  for (const option of options) {
    let parent = all.at(-1);
    while (parent && parent.depth >= option.depth) parent = parent.parent;
    all.push({ ...option, place: all.length, parent, children: [] });
    parent?.children.push(all.at(-1));
  }
  return { all, roots: all.filter((each) => !each.parent) };
}

/** The least and the most that bars must show. Both take in 0, and `most` if it is given. */
export function spanOf(options, most = 0) {
  const values = options.map((option) => option.value ?? 0);
  return [Math.min(0, ...values), Math.max(most, ...values)];
}

function scoreBar({ value, figure }, [low, high]) {
  const at = (number) => (100 * (number - low)) / (high - low || 1);
  const [zero, end] = [at(0), value === null ? { inf: 100, "-inf": 0 }[figure] ?? at(0) : at(value)];
  const filled = h("i", { style: { left: `${Math.min(zero, end)}%`, width: `${Math.abs(end - zero)}%` } });
  return h("span.bar", { "aria-hidden": true, style: { visibility: figure ? "visible" : "hidden" } }, filled, low < 0 && h("i.zero", { style: { left: `${zero}%` } }));
}

export function optionRow(option, form, { tag = "li", span = null, minor = false, depth = option.depth, sign = SIGNS[option.mark] } = {}) {
  const meaning = MEANINGS[form]?.[option.mark];
  return h(`${tag}.option.${markOf(option)}.${minor ? "minor" : ""}`, { style: { "--depth": depth } },
    h("span.sign", meaning && { role: "img", "aria-label": meaning, title: meaning }, sign),
    h("span.words", h("span.label", option.label), option.note && h("small", ` · ${option.note}`)),
    span && scoreBar(option, span),
    (span || option.figure) && h("span.figure", option.figure));
}

export const drawList = ({ options, form }) => h("ul.options", options.map((option) => optionRow(option, form)));

/** Considerations have a scale of their own, since they are seldom in their option's units. */
export function drawScores({ options }) {
  const top = options.filter((option) => !option.depth);
  const { all } = nested(options);
  const scale = spanOf(top, top.every((option) => option.value <= 1 && option.value >= 0) ? 1 : 0);
  const lesser = spanOf(options.filter((option) => option.depth), 1);
  const row = (option) => optionRow(option, "scores", { span: option.parent ? lesser : scale, minor: Boolean(option.parent) });
  return h("ul.options", all.map(row));
}

export function drawSteps({ options }) {
  const steps = options.filter((option) => option.figure && option.mark !== "failed");
  const cost = (some) => String(Number(some.reduce((sum, step) => sum + step.value, 0).toFixed(2)));
  const row = (option) => optionRow(option, "steps", { sign: SIGNS[option.mark] || (steps.includes(option) ? String(steps.indexOf(option) + 1) : "") });
  const left = `${cost(steps.filter((step) => step.mark !== "passed"))} of ${cost(steps)}`;
  return h("ol.options", options.map(row), steps.length > 0 && h("li.option.total", h("span.sign"), h("span.words", "Cost still to pay"), h("span.figure", left)));
}
