// Fits text into diagrams, where the browser does not do it.
import { svg } from "./dom.js";

let ruler = null;

/** In pixels. */
export function textWidth(text, size = 12) {
  ruler ??= { pen: document.createElement("canvas").getContext("2d"), family: getComputedStyle(document.body).fontFamily };
  ruler.pen.font = `${size}px ${ruler.family}`;
  return Math.ceil(ruler.pen.measureText(text).width);
}

export function shortened(text, most, size = 12) {
  if (textWidth(text, size) <= most) return text;
  const letters = [...text].slice(0, most / 2);
  while (letters.length && textWidth(`${letters.join("")}…`, size) > most) letters.pop();
  return `${letters.join("")}…`;
}

/** At most `count` lines, the last of which may be cut short. */
export function inLines(text, most, size, count) {
  const lines = [];
  for (const word of text.split(/\s+/).filter(Boolean)) {
    const joins = lines.length === count || (lines.length && textWidth(`${lines.at(-1)} ${word}`, size) <= most);
    lines.push(joins ? `${lines.pop()} ${word}` : word);
  }
  return lines.map((line) => shortened(line, most * 1.3, size));
}

export const tooltip = (...parts) => svg("title", parts.filter(Boolean).join(" · "));

export function diagram(kind, { width, height }, label, ...parts) {
  return svg(`svg.diagram.${kind}`, { viewBox: `0 0 ${width} ${height}`, width, height, role: "img", "aria-label": label }, ...parts);
}

const shapesKnown = new Map();
const MOST_SHAPES = 64;

/** A brain's shape is laid out once, so that nothing moves when only its marks change. */
export function laidOut(shape, make) {
  const key = JSON.stringify(shape);
  if (!shapesKnown.has(key)) {
    if (shapesKnown.size >= MOST_SHAPES) shapesKnown.clear();
    shapesKnown.set(key, make());
  }
  return shapesKnown.get(key);
}
