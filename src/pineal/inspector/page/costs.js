// Where the wall-clock time of the latest steps went.
import { h, nameOf, refill, table } from "./dom.js";

const PART_COLORS = ["#8fb3ff", "#f5b83d", "#f28cb1", "#5fd393", "#5cc8e8", "#b9a0ff"];
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

function chart(laps, highest) {
  const canvas = h("canvas.chart", { width: 720, height: 260, role: "img", "aria-label": "The time of each step, by part" });
  const [pen, width] = [canvas.getContext("2d"), canvas.width / Math.max(laps.length, 40)];
  laps.forEach((lap, step) => {
    let top = canvas.height;
    lap.forEach((time, part) => {
      const height = (time / highest) * (canvas.height - 8);
      pen.fillStyle = PART_COLORS[part];
      pen.fillRect(step * width, (top -= height), width - 1, height);
    });
  });
  return canvas;
}

export function costsPanel() {
  const element = h("div", { id: "costs" });
  const update = ({ costs }) => costs && refill(element, costs, () => {
    const { laps, parts, costliest } = costs;
    if (!laps.length) return h("p.dim", "No step has been timed yet. Turns are not timed.");
    const totals = laps.map(sum).sort((a, b) => a - b);
    const figures = (times) => [h("td", (sum(times) / times.length).toFixed(2)), h("td", Math.max(...times).toFixed(2))];
    const row = (name, part) => h("tr", h("td", h("span.swatch", { style: { background: PART_COLORS[part] } }), name), figures(laps.map((lap) => lap[part])));
    return [
      h("h3", `The last ${laps.length} steps`),
      chart(laps, Math.min(totals.at(-1), 2 * totals[Math.floor(0.9 * totals.length)]) || 1), // A spike is cut off.
      h("table", h("tr", h("th", "milliseconds"), h("th", "mean"), h("th", "worst")), parts.map(row), h("tr.total", h("td", "step"), figures(totals))),
      costliest.length > 0 && [h("h3", "Longest in thought, in all"), table(costliest.map(([ref, time]) => [nameOf(ref), `${time} ms`]))],
    ];
  });
  return { element, update };
}
