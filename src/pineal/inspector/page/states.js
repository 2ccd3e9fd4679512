// A state machine as a diagram, with the state that it is in and the arrow that it came by.
import { LEADING, planChart } from "./charts.js";
import { h, svg } from "./dom.js";
import { diagram, laidOut, tooltip } from "./lettering.js";
import { MEANINGS, SIGNS, markOf, optionRow } from "./options.js";

const NARROW = 310; // Pixels. A diagram that is wider has numbers for labels, until it is enlarged.

function chartOf({ options, arrows }, brief) {
  const shape = [brief, options.map(({ label, note, depth }) => [label, note, depth]), arrows.map((arrow) => arrow.slice(0, 3))];
  return laidOut(shape, () => planChart(options, arrows, brief));
}

const endsOf = ({ options }, [source, target]) => `${options[source]?.label ?? "any"} → ${options[target]?.label ?? "back"}`;

/** Whether it leads out of where the machine is. */
function isOpen({ options }, [source, target]) {
  const isIn = (place) => options[place]?.mark === "chosen";
  return source < 0 ? !isIn(target) && options.some((_, place) => isIn(place)) : isIn(source);
}

function stateBox(box, option) {
  const { x, y, width, height } = box;
  const frame = svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 7 });
  if (!option) return svg("g.box.stub.unmarked", frame, svg("text", { x, y, "text-anchor": "middle" }, box.label));
  const name = [svg("tspan.sign", option.mark && `${SIGNS[option.mark]} `), box.label];
  const words = box.children.length
    ? svg("text", { x: x - width / 2 + 7, y: y - height / 2 + 11 }, name, svg("tspan.note", { dx: 6 }, box.note))
    : [svg("text", { x, y: box.note ? y - 7 : y, "text-anchor": "middle" }, name), svg("text.note", { x, y: y + 8, "text-anchor": "middle" }, box.note)];
  return svg(`g.box.${markOf(option)}.${box.children.length ? "holder" : ""}`, tooltip(option.label, option.note, MEANINGS.states[option.mark]), frame, words);
}

function transition(brain, { bundle, points, tag, rises }) {
  const arrows = bundle.map(({ place }) => brain.arrows[place]);
  const arrow = arrows.find((each) => each[3]) ?? arrows[0];
  const [[x, y], back, wing] = [points.at(-1), rises ? 7 : -7, arrow[3] ? 5.5 : 3.5];
  const stops = [...points.slice(0, -2), [x, y + back], [x, y + back / 2]];
  const stretch = ([x, y], index) => {
    const [[lastX, lastY], at] = [stops[index - 1] ?? [], `${x.toFixed(1)} ${y}`];
    return !index ? `M${at}` : index % 2 ? `L${at}` : `C${lastX.toFixed(1)} ${(lastY + y) / 2} ${x.toFixed(1)} ${(lastY + y) / 2} ${at}`;
  };
  const line = ({ text, place }, index) => svg(arrow[3] && arrows.length > 1 ? `text.${brain.arrows[place][3] ? "used" : "unused"}` : "text", { x: tag.x, y: tag.y + LEADING * (index - (tag.lines.length - 1) / 2) }, text);
  return svg(`g.wire.${arrow[3] ? "taken" : ""}.${isOpen(brain, arrow) ? "open" : ""}`,
    tooltip(endsOf(brain, arrow), ...arrows.map(([, , label, taken]) => (taken ? `${label} (it came this way)` : label))),
    svg("path", { d: stops.map(stretch).join("") }),
    svg("polygon", { points: `${x},${y} ${x - wing},${y + back} ${x + wing},${y + back}` }),
    tag.lines.length > 0 && svg("rect", { x: tag.x - tag.width / 2, y: tag.y - tag.height / 2, width: tag.width, height: tag.height, rx: 7 }),
    tag.lines.map(line));
}

export function drawStates(brain, brief = false) {
  const chart = chartOf(brain, brief);
  const boxes = chart.boxes.map((box) => stateBox(box, brain.options[box.place]));
  return diagram("states", chart, brain.words, boxes, chart.links.map((link) => transition(brain, link)));
}

/** For the panel. If its arrows are only numbered, those that matter now are spelt out under it. */
export function drawSmallStates(brain) {
  const brief = chartOf(brain, false).width > NARROW;
  const picture = drawStates(brain, brief);
  picture.classList.add("enlarges");
  const way = ([arrow, place]) => {
    const option = { label: `${arrow[3] ? "Came by " : ""}${endsOf(brain, arrow)}`, note: arrow[2], mark: arrow[3] ? "chosen" : "", depth: 0, figure: "" };
    return optionRow(option, "", { sign: String(place + 1) });
  };
  const ways = brain.arrows.map((arrow, place) => [arrow, place]).filter(([arrow]) => arrow[3] || isOpen(brain, arrow));
  return [picture, brief && h("ul.options.ways.steady", ways.sort(([a], [b]) => b[3] - a[3]).map(way))];
}
