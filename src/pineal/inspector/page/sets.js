// A fuzzy system: each variable with its terms, filled as far as they hold, and each rule with its strength.
import { h, svg } from "./dom.js";
import { diagram, shortened, textWidth, tooltip } from "./lettering.js";
import { nested, optionRow } from "./options.js";

const PLOT = { width: 320, height: 46, margin: 6, line: 12, mostLines: 3 }; // Pixels.

/** The curve with all that is above `degree` cut off. */
function cutAt(points, degree) {
  return points.flatMap(([x, y], index) => {
    const [lastX, lastY] = points[index - 1] ?? [x, y];
    const crossing = (lastY - degree) * (y - degree) < 0 ? [[lastX + ((x - lastX) * (degree - lastY)) / (y - lastY), degree]] : [];
    return [...crossing, [x, Math.min(y, degree)]];
  });
}

/** Each name stands over its peak, in the lowest line that has room. One that finds none has only its tooltip. */
function nameTerms(terms) {
  const lines = [];
  for (const term of terms.filter(({ points }) => points.length)) {
    const top = Math.max(...term.points.map(([, y]) => y));
    const peak = term.points.filter(([, y]) => y === top).map(([x]) => x);
    const text = shortened(term.label, PLOT.width / 3, 11);
    const half = textWidth(text, 11) / 2 + 3;
    const parted = term.points.some(([x, y]) => y < top && x > peak[0] && x < peak.at(-1));
    const x = Math.min(Math.max(parted ? peak[0] : (peak[0] + peak.at(-1)) / 2, half), PLOT.width - half);
    let line = 0;
    while (lines[line]?.some((other) => Math.abs(other.x - x) < other.half + half)) line++;
    if (line < PLOT.mostLines) (lines[line] ??= []).push((term.name = { text, x, half, line }));
  }
  return lines.length;
}

function plotOf(variable) {
  const [[low, high], { width, height, margin, line }] = [variable.curve, PLOT];
  const across = (x) => margin + (width - 2 * margin) * Math.min(Math.max((x - low) / (high - low || 1), 0), 1);
  const terms = variable.children.map((term) => ({ ...term, points: term.curve.flatMap((x, index) => (index % 2 ? [] : [[across(x), term.curve[index + 1]]])) }));
  const top = nameTerms(terms) * line + 4;
  const floor = top + height;
  const spelt = (points) => points.map(([x, y]) => `${x.toFixed(1)},${(floor - y * height).toFixed(1)}`).join(" ");
  const shape = ({ label, figure, points, value, name }) => points.length > 0 && svg(`g.term.${value > 0 ? "holds" : ""}`,
    tooltip(label, figure),
    svg("polygon", { points: spelt([[points[0][0], 0], ...cutAt(points, value ?? 0), [points.at(-1)[0], 0]]) }),
    svg("polyline", { points: spelt(points) }),
    name && svg("text", { x: name.x, y: top - 8 - name.line * line }, name.text));
  const bound = (value, sign) => {
    const text = String(Number(value.toPrecision(4)));
    return svg("text.note", { x: across(value) + (sign * textWidth(text, 11)) / 2, y: floor + 10 }, text);
  };
  const crisp = variable.value !== null && across(variable.value);
  return diagram("plot", { width, height: floor + 17 }, `The terms of ${variable.label}`,
    svg("line", { x1: margin, x2: width - margin, y1: floor, y2: floor }), terms.map(shape), bound(low, 1), bound(high, -1),
    crisp && svg("line.crisp", { x1: crisp, x2: crisp, y1: top - 1, y2: floor + 4 }));
}

export function drawSets({ options }) {
  const parts = [];
  for (const option of nested(options).roots) {
    if (option.curve.length === 2) {
      const terms = option.children.map((term) => optionRow(term, "sets", { span: [0, 1], minor: true, depth: 0 }));
      const title = h("div.goal", h("span", h("b", option.label), h("span.dim", ` ${option.note}`)), h("b", option.figure));
      parts.push(h("div.variable", title, plotOf(option), h("ul.options", terms)));
    } else {
      if (!parts.at(-1)?.matches("ul")) parts.push(h("ul.options"));
      parts.at(-1).append(...[option, ...option.children].map((each) => optionRow(each, "sets", { span: [0, 1] })));
    }
  }
  return h("div.sets", parts);
}
