// Where a state machine's boxes, arrows and labels go. Each state that holds others is laid out by itself, from the
// inside out, and an arrow that crosses its edge does so at a port in its top or its bottom.
import { arrange, rowsOf, straighten } from "./layering.js";
import { shortened, textWidth, inLines } from "./lettering.js";
import { nested } from "./options.js";

const ROOMY = { gap: 10, between: 14, name: 170, socket: 20 }; // Pixels: across, down, for a state's name, for each arrow at it.
const BRIEF = { gap: 6, between: 10, name: 100, socket: 11 };
const [PADDING, TITLE, LABEL_WIDTH] = [8, 20, 124];
const [SLOPE, TALLEST] = [0.16, 60]; // Rows part further for an arrow that crosses far, so that it can be followed.
export const LEADING = 13;

const lineage = (state) => (state.parent ? [...lineage(state.parent), state] : [state]);

/** Arrows with the same two ends share a link.
 * Any state, back, and an arrow from a state to itself or its own inside, each get a small box near the other end. */
function linksOf(arrows, states, top) {
  const stub = (label, beside, leads) => {
    const box = { label, note: "", children: [], parent: beside?.parent ?? top, stub: true, leads };
    box.parent.children.push(box);
    return box;
  };
  const bundles = new Map();
  arrows.forEach(([from, to, label], place) => bundles.set(`${from} ${to}`, [...(bundles.get(`${from} ${to}`) ?? []), { from, to, label, place }]));
  return [...bundles.values()].map((bundle) => {
    const [{ from, to }] = bundle;
    let [source, target] = [states[from], states[to]];
    if (!target) target = stub("back", source);
    else if (source && lineage(source).includes(target)) target = stub(`${target.label} anew`, source);
    if (!source || lineage(target).includes(source)) source = stub(source ? `in ${source.label}` : "any", target, target);
    const [ours, theirs] = [lineage(source), lineage(target)];
    const fork = ours.findIndex((state, depth) => state !== theirs[depth]);
    return { bundle, holder: ours[fork - 1], ends: [ours.slice(fork), theirs.slice(fork)], route: [] };
  });
}

function sizeLeaf(state, links, brief) {
  const { name: most, socket } = brief ? BRIEF : ROOMY;
  state.label = shortened(state.label, most);
  state.note = brief ? "" : shortened(state.note, most, 11);
  const count = links.filter((link) => link.ends.some((end) => end.at(-1) === state)).length;
  state.width = state.stub ? textWidth(state.label, 11) + 14 : Math.max(textWidth(state.label) + 36, textWidth(state.note, 11) + 14, socket * count);
  state.height = state.stub ? 17 : state.note ? 38 : 24;
}

function labelCell(link, brief) {
  const spelt = ({ label, place }, index) => inLines(index ? `or ${label || "at once"}` : label, LABEL_WIDTH, 11, 4).map((text) => ({ text, place }));
  const lines = brief ? link.bundle.map(({ place }) => ({ text: String(place + 1), place })) : link.bundle.flatMap(spelt);
  const width = lines.length ? Math.max(8, ...lines.map(({ text }) => textWidth(text, 11))) + 8 : 2;
  return (link.tag = { lines, width, height: lines.length && lines.length * LEADING + 3 });
}

/** `visitors` are the links that come in from outside, each with the states that it goes down through. */
function layOut(holder, visitors, links, brief) {
  const own = links.filter((link) => link.holder === holder);
  const inner = own.filter((link) => !link.ends[0][0].leads).map((link) => link.ends.map(([state]) => state));
  const levels = rowsOf(holder.children.filter((state) => !state.leads), inner);
  for (const state of holder.children) state.row = 2 * (state.leads ? levels.get(state.leads) - 1 : levels.get(state));
  const first = Math.min(...holder.children.map((state) => state.row));
  for (const state of holder.children) state.row += 1 - first;
  const last = Math.max(...holder.children.map((state) => state.row)) + 1;
  for (const link of own) if ((link.rises = link.ends[0][0].row > link.ends[1][0].row)) link.ends.reverse();

  const passing = [...visitors, ...own.flatMap((link) => link.ends.map((path, end) => ({ link, path, enters: end === 1 })))];
  for (const state of holder.children) {
    state.ports = new Map();
    const within = passing.filter(({ path }) => path[0] === state && path.length > 1).map((each) => ({ ...each, path: each.path.slice(1) }));
    if (state.children.length) layOut(state, within, links, brief);
    else sizeLeaf(state, links, brief);
  }

  const rows = Array.from({ length: last + 1 }, (_, row) => holder.children.filter((state) => state.row === row));
  const [strands, ways] = [[], []];
  const thread = (link, upper, lower, labelled) => {
    const [from, to] = [upper ? upper.row + 1 : 0, lower ? lower.row - 1 : last];
    const way = Array.from({ length: to - from + 1 }, (_, index) => ({ width: 2, height: 0, pull: 2, row: from + index }));
    const taken = (cell) => rows[cell.row].reduce((sum, each) => sum + each.width, 0);
    if (labelled) { // In the emptiest of the rows that have no states.
      const [{ row }] = way.filter((_, index) => index % 2 === 0).sort((a, b) => taken(a) - taken(b));
      way[row - from] = Object.assign(labelCell(link, brief), { row, pull: 2 });
    }
    ways.push(way);
    way.forEach((cell) => rows[cell.row].push(cell));
    const cells = [upper, ...way, lower].filter(Boolean);
    const offset = (cell) => cell.ports?.get(link) ?? 0;
    cells.slice(1).forEach((cell, index) => strands.push({ upper: cells[index], lower: cell, from: offset(cells[index]), to: offset(cell) }));
    return way;
  };
  const length = ({ ends }) => ends[1][0].row - ends[0][0].row;
  for (const link of own.sort((a, b) => length(a) - length(b))) link.route = thread(link, link.ends[0][0], link.ends[1][0], true);
  const ports = visitors.map(({ link, path, enters }) => {
    const way = thread(link, enters ? null : path[0], enters ? path[0] : null, false);
    (link.inside ??= []).push({ way, enters });
    return { link, enters, cell: way.at(enters ? 0 : -1) };
  });
  const { gap, between, name } = brief ? BRIEF : ROOMY;
  arrange(rows, strands, gap);
  straighten(rows, ways, gap);

  // No arrow may come in through its title.
  const cells = rows.flat();
  holder.label = shortened(holder.label, name);
  holder.note = brief ? "" : shortened(holder.note, name, 11);
  const title = holder.parent ? textWidth(holder.label) + textWidth(holder.note, 11) + 34 : 0;
  const left = Math.min(...cells.map((cell) => cell.x - cell.width / 2 - PADDING), ...ports.filter((port) => port.enters).map(({ cell }) => cell.x - title));
  holder.width = Math.max(title, ...cells.map((cell) => cell.x + cell.width / 2 + PADDING - left));
  let y = holder.parent ? TITLE : 2;
  for (const row of rows.filter((each) => each.length)) {
    const band = Math.max(...row.map((cell) => cell.height));
    row.forEach((cell) => Object.assign(cell, { x: cell.x - left, y: y + band / 2, band }));
    const crosses = strands.filter(({ upper }) => row.includes(upper)).map(({ upper, lower, from, to }) => Math.abs(upper.x + left + from - lower.x - to));
    y += band + Math.round(Math.min(between + SLOPE * Math.max(0, ...crosses), TALLEST));
  }
  Object.assign(holder, { height: y - between + PADDING, cells });
  for (const { link, cell, enters } of ports) {
    holder.ports.set(link, cell.x - holder.width / 2);
    Object.assign(cell, enters ? { entersAt: holder } : { leavesAt: holder });
  }
}

/** Until now, each cell's place has been within its own holder. */
function settleCells(holder, left, top) {
  for (const cell of holder.cells) {
    Object.assign(cell, { x: cell.x + left, y: cell.y + top });
    if (cell.cells) settleCells(cell, cell.x - cell.width / 2, cell.y - cell.height / 2);
  }
}

/** At a port, a line stays upright until it is clear of the holder's whole row. */
function upright(cell) {
  const [top, bottom] = [cell.entersAt ?? cell, cell.leavesAt ?? cell];
  return [[cell.x, top.y - top.band / 2], [cell.x, bottom.y + bottom.band / 2]];
}

/** Gives each link its `points`, in pairs: the two ends of each upright stretch, from its source to its target. */
function traceLinks(links) {
  const sides = [new Map(), new Map()];
  for (const link of links) {
    const within = (enters) => (link.inside ?? []).filter((each) => each.enters === enters).map((each) => each.way);
    link.route = [...within(false).flat(), ...link.route, ...within(true).reverse().flat()];
    link.ends.forEach((path, end) => sides[end].set(path.at(-1), [...(sides[end].get(path.at(-1)) ?? []), link]));
  }
  for (const link of links) {
    const [upper, lower] = link.ends.map((path, end) => {
      const [state, outward] = [path.at(-1), end ? -1 : 1];
      const sharing = sides[end].get(state).sort((a, b) => a.route.at(-end).x - b.route.at(-end).x);
      const share = (state.width - PADDING) / sharing.length; // It may meet the box anywhere in its own share of the side.
      const middle = state.x + share * (sharing.indexOf(link) - (sharing.length - 1) / 2);
      const play = Math.max(share / 2 - 5, 0);
      const x = Math.min(Math.max(link.route.at(-end).x, middle - play), middle + play);
      const [edge, clear] = [state.height / 2, state.band / 2 + 3].map((reach) => [x, state.y + outward * reach]);
      return end ? [clear, edge] : [edge, clear];
    });
    link.points = [...upper, ...link.route.flatMap(upright), ...lower];
    if (link.rises) link.points.reverse();
  }
}

/** With `brief`, arrows are numbered in place of their labels. A box's `x` and `y` are its middle. */
export function planChart(options, arrows, brief) {
  const { all, roots } = nested(options);
  const top = { label: "", note: "", children: roots };
  roots.forEach((state) => (state.parent = top));
  const links = linksOf(arrows, all, top);
  layOut(top, [], links, brief);
  settleCells(top, 0, 0);
  traceLinks(links);
  const boxes = (holder) => holder.children.flatMap((state) => [state, ...boxes(state)]);
  return { boxes: boxes(top), links, states: all, width: Math.ceil(top.width), height: Math.ceil(top.height) };
}
