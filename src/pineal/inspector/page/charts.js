// Where a state machine's boxes, arrows and labels go. Each state that holds others is laid out by itself, from the
// inside out, and an arrow that crosses its edge does so at a port in its top or its bottom.
import { arrange, rowsOf } from "./layering.js";
import { shortened, textWidth, wrapped } from "./lettering.js";
import { nested } from "./options.js";

const ROOMY = { gap: 10, between: 17, name: 170 }; // Pixels: across, down, and for a state's name.
const BRIEF = { gap: 6, between: 10, name: 100 };
const [PADDING, TITLE, LABEL_WIDTH, LINE] = [8, 20, 120, 13];

const lineage = (state) => (state.parent ? [...lineage(state.parent), state] : [state]);

/** Any state, back, and an arrow from a state to itself or its own inside, each get a small box near the other end. */
function linksOf(arrows, states, top) {
  const stub = (label, beside, leads) => {
    const box = { label, note: "", children: [], parent: beside?.parent ?? top, stub: true, leads };
    box.parent.children.push(box);
    return box;
  };
  return arrows.map(([from, to, label], place) => {
    let [source, target] = [states[from], states[to]];
    if (!target) target = stub("back", source);
    else if (source && lineage(source).includes(target)) target = stub(`${target.label} anew`, source);
    if (!source || lineage(target).includes(source)) source = stub(source ? `in ${source.label}` : "any", target, target);
    const [ours, theirs] = [lineage(source), lineage(target)];
    const fork = ours.findIndex((state, depth) => state !== theirs[depth]);
    return { place, label, holder: ours[fork - 1], ends: [ours.slice(fork), theirs.slice(fork)], route: [] };
  });
}

function sizeLeaf(state, links, brief) {
  const most = (brief ? BRIEF : ROOMY).name;
  state.label = shortened(state.label, most);
  state.note = brief ? "" : shortened(state.note, most, 11);
  const count = links.filter((link) => link.ends.some((end) => end.at(-1) === state)).length;
  state.width = state.stub ? textWidth(state.label, 11) + 14 : Math.max(textWidth(state.label) + 36, textWidth(state.note, 11) + 14, 8 * count);
  state.height = state.stub ? 17 : state.note ? 38 : 24;
}

function labelCell(link, brief) {
  const lines = brief ? [String(link.place + 1)] : wrapped(link.label, LABEL_WIDTH, 11, 4);
  const width = lines.length ? Math.max(8, ...lines.map((line) => textWidth(line, 11))) + 8 : 2;
  return (link.tag = { lines, width, height: lines.length && lines.length * LINE + 3 });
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
  const strands = [];
  const thread = (link, upper, lower, labelled) => {
    const [from, to] = [upper ? upper.row + 1 : 0, lower ? lower.row - 1 : last];
    const way = Array.from({ length: to - from + 1 }, (_, index) => ({ width: 2, height: 0, pull: 2, row: from + index }));
    const middle = 2 * Math.floor((way.length - 1) / 4); // A row that has no states.
    if (labelled) way[middle] = Object.assign(labelCell(link, brief), { row: from + middle, pull: 2 });
    way.forEach((cell) => rows[cell.row].push(cell));
    const cells = [upper, ...way, lower].filter(Boolean);
    const offset = (cell) => cell.ports?.get(link) ?? 0;
    cells.slice(1).forEach((cell, index) => strands.push({ upper: cells[index], lower: cell, from: offset(cells[index]), to: offset(cell) }));
    return way;
  };
  for (const link of own) link.route = thread(link, link.ends[0][0], link.ends[1][0], true);
  const ports = visitors.map(({ link, path, enters }) => {
    const way = thread(link, enters ? null : path[0], enters ? path[0] : null, false);
    (link.inside ??= []).push({ way, enters });
    return { link, enters, cell: way.at(enters ? 0 : -1) };
  });
  const { gap, between, name } = brief ? BRIEF : ROOMY;
  arrange(rows, strands, gap);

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
    y += band + between;
  }
  Object.assign(holder, { height: y - between + PADDING, cells });
  ports.forEach(({ link, cell }) => holder.ports.set(link, cell.x - holder.width / 2));
}

/** Until now, each cell's place has been within its own holder. */
function settleCells(holder, left, top) {
  for (const cell of holder.cells) {
    Object.assign(cell, { x: cell.x + left, y: cell.y + top });
    if (cell.cells) settleCells(cell, cell.x - cell.width / 2, cell.y - cell.height / 2);
  }
}

/** Gives each link its `points`, in pairs: the two ends of each upright stretch, from its source to its target. */
function trace(links) {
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
      const x = state.x + state.width * ((sharing.indexOf(link) + 1) / (sharing.length + 1) - 0.5);
      const [edge, clear] = [state.height / 2, state.band / 2 + 3].map((reach) => [x, state.y + outward * reach]);
      return end ? [clear, edge] : [edge, clear];
    });
    link.points = [...upper, ...link.route.flatMap(({ x, y, band }) => [[x, y - band / 2], [x, y + band / 2]]), ...lower];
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
  trace(links);
  const boxes = (holder) => holder.children.flatMap((state) => [state, ...boxes(state)]);
  return { boxes: boxes(top), links, states: all, width: Math.ceil(top.width), height: Math.ceil(top.height) };
}
