// A behaviour tree: as an outline where there is little room, and as boxes from left to right where there is more.
import { h, svg } from "./dom.js";
import { diagram, laidOut, shortened, textWidth, tooltip } from "./lettering.js";
import { MEANINGS, SIGNS, markOf, nested, optionRow } from "./options.js";

const TWIG = { pitch: 24, height: 20, gap: 20, sign: 19, longest: 280 }; // Pixels.

export function drawOutline({ options }) {
  const branch = (node) => h(`li.${markOf(node)}`, optionRow(node, "tree", { tag: "div", depth: 0 }), node.children.length > 0 && h("ul", node.children.map(branch)));
  return h("ul.options.outline", nested(options).roots.map(branch));
}

/** Each leaf has a row to itself, and a parent stands level with the middle of its children. */
function planTree(options) {
  const [{ all, roots }, { pitch, gap, sign, longest }] = [nested(options), TWIG];
  let rows = 0;
  const place = (node, x) => {
    const [label, note] = [shortened(node.label, longest), shortened(node.note, longest / 2, 11)];
    Object.assign(node, { x, label, note, width: sign + textWidth(label) + (note ? textWidth(note, 11) + 6 : 0) + 8 });
    node.children.forEach((child) => place(child, x + node.width + gap));
    node.y = node.children.length ? (node.children[0].y + node.children.at(-1).y) / 2 : (rows++ + 0.5) * pitch;
  };
  roots.forEach((root) => place(root, 2));
  return { all, width: Math.max(...all.map((node) => node.x + node.width)) + 2, height: rows * pitch };
}

export function drawTree({ options, words }) {
  const plan = laidOut(["tree", options.map(({ label, note, depth }) => [label, note, depth])], () => planTree(options));
  const { height, gap, sign } = TWIG;
  const isRunning = (node) => Number(options[node.place].mark === "chosen");
  const link = (node) => svg(`g.wire.${markOf(options[node.place])}`, svg("path", { d: `M${node.x - gap} ${node.parent.y}h${gap / 2}V${node.y}H${node.x}` }));
  const box = (node) => {
    const option = options[node.place];
    return svg(`g.box.${markOf(option)}`, { transform: `translate(${node.x} ${node.y})` },
      tooltip(option.label, option.note, MEANINGS.tree[option.mark] ?? "not reached"),
      svg("rect", { y: -height / 2, width: node.width, height, rx: node.children.length ? 2 : height / 2 }),
      svg("text.sign", { x: 6 }, SIGNS[option.mark]),
      svg("text", { x: sign }, node.label, node.note && svg("tspan.note", { dx: 6 }, node.note)));
  };
  const children = plan.all.filter((node) => node.parent).sort((a, b) => isRunning(a) - isRunning(b));
  return diagram("tree", plan, words, children.map(link), plan.all.map(box));
}
