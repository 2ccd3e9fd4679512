// Lays out boxes in rows, with room for the lines between them (Sugiyama's method). It knows nothing of the page.
// A cell has a `width` and a `height`. A strand joins the cell `upper` to the cell `lower` in the next row; `from` and
// `to` say how far from their middles it meets them.

const SWEEPS = 12;

/** For each item, its row. Items are met breadth first, so that a loop is broken at the link that leads back. */
export function rowsOf(items, pairs) {
  const met = new Set();
  for (const start of items) {
    const queue = new Set(met.has(start) ? [] : [start]);
    for (const item of queue) {
      met.add(item);
      pairs.forEach(([a, b]) => a === item && !met.has(b) && queue.add(b));
    }
  }
  const rows = new Map();
  for (const item of met) {
    const earlier = pairs.filter((pair) => pair.includes(item)).flat().filter((other) => rows.has(other));
    rows.set(item, Math.max(-1, ...earlier.map((other) => rows.get(other))) + 1);
  }
  return rows;
}

/** Puts each cell as near to its `wish` as their order and their widths allow. */
function crowd(row, gap) {
  const blocks = [];
  let reach = 0;
  for (const cell of row) {
    cell.x = reach + cell.width / 2;
    reach += cell.width + gap;
    const pull = cell.pull ?? 1;
    let block = { cells: [cell], sum: pull * (cell.wish - cell.x), pull };
    while (blocks.length && blocks.at(-1).sum / blocks.at(-1).pull > block.sum / block.pull) {
      const last = blocks.pop();
      block = { cells: [...last.cells, ...block.cells], sum: last.sum + block.sum, pull: last.pull + block.pull };
    }
    blocks.push(block);
  }
  for (const { cells, sum, pull } of blocks) cells.forEach((cell) => (cell.x += sum / pull));
}

function crossings(levels) {
  let count = 0;
  for (const strands of levels) {
    const ends = strands.map(({ upper, lower, from, to }) => [upper.x + from, lower.x + to]);
    ends.forEach(([a, b], index) => ends.slice(index).forEach(([c, d]) => (count += Number((a - c) * (b - d) < 0))));
  }
  return count;
}

/** Each of `ways` is the cells of one long line. As many of them as there is room for are put one above the other. */
export function straighten(rows, ways, gap) {
  const room = (cell) => {
    const row = rows[cell.row];
    const [before, after] = [-1, 1].map((side) => row[row.indexOf(cell) + side]);
    const clear = (other) => (other.width + cell.width) / 2 + gap;
    return [before ? before.x + clear(before) : -Infinity, after ? after.x - clear(after) : Infinity];
  };
  for (const way of [...ways, ...ways]) {
    for (let start = 0, end = 0; start < way.length; start = end) {
      let [low, high] = room(way[end++]);
      for (; end < way.length; end++) {
        const [least, most] = room(way[end]);
        if (least > high + 0.5 || most < low - 0.5) break;
        [low, high] = [Math.max(low, least), Math.min(high, most)];
      }
      const run = way.slice(start, end);
      const x = Math.min(Math.max(run.reduce((sum, cell) => sum + cell.x, 0) / run.length, low), high);
      run.forEach((cell) => (cell.x = x));
    }
  }
}

/** Orders each row so that few strands cross, and gives each cell the `x` of its middle. */
export function arrange(rows, strands, gap) {
  const ties = new Map(rows.flat().map((cell) => [cell, { above: [], below: [] }]));
  for (const { upper, lower, from, to } of strands) {
    ties.get(lower).above.push(() => upper.x + from - to);
    ties.get(upper).below.push(() => lower.x + to - from);
  }
  const settle = (row, sides, reorder) => {
    for (const cell of row) {
      const places = sides.flatMap((side) => ties.get(cell)[side]).map((place) => place());
      cell.wish = places.length ? places.reduce((a, b) => a + b) / places.length : cell.x ?? 0;
    }
    if (reorder) row.sort((a, b) => a.wish - b.wish);
    crowd(row, gap);
  };
  const levels = rows.map((row) => strands.filter(({ upper }) => row.includes(upper)));
  let best = null;
  rows.forEach((row) => settle(row, [], false));
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const row of sweep % 2 ? [...rows].reverse() : rows) settle(row, [sweep % 2 ? "below" : "above"], true);
    const count = crossings(levels);
    if (!best || count < best.count) best = { count, rows: rows.map((row) => row.map((cell) => [cell, cell.x])) };
  }
  best.rows.forEach((row, index) => (rows[index] = row.map(([cell, x]) => Object.assign(cell, { x }))));
  for (let sweep = 0; sweep < 4 * SWEEPS; sweep++) {
    for (const row of sweep % 2 ? [...rows].reverse() : rows) settle(row, ["above", "below"], false);
  }
}
