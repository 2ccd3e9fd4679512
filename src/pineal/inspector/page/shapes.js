// Draws one thing, one label or one speech bubble, in pixels.

export const AGENT = 1;
export const CAN_BLOCK = 2;
export const BLOCKS = 4;
export const FONT = 'Inter, "Segoe UI", system-ui, sans-serif';
const PALETTE = ["#f5b83d", "#5cc8e8", "#f28cb1", "#5fd393", "#b9a0ff", "#ff9a5c", "#8fb3ff", "#c9d46a"];
const CORNERS = {
  square: [[-1, -1], [1, -1], [1, 1], [-1, 1]],
  diamond: [[0, -1.2], [1.2, 0], [0, 1.2], [-1.2, 0]],
  triangle: [[0, -1.1], [1.1, 0.9], [-1.1, 0.9]],
};

/** The game's look for a thing, with the defaults for whatever that leaves out. */
export function lookOf(looks, kind, number, flags) {
  const plain = flags & CAN_BLOCK
    ? { shape: "square", size: flags & BLOCKS ? 1 : 0.35 }
    : { shape: flags & AGENT ? "disc" : "diamond", size: flags & AGENT ? 0.8 : 0.55 };
  return { ...plain, color: PALETTE[kind % PALETTE.length], label: true, ...looks[number] };
}

/** Adds a shape to the present path. */
export function trace(pen, shape, x, y, radius) {
  if (shape in CORNERS) {
    CORNERS[shape].forEach(([dx, dy], index) => pen[index ? "lineTo" : "moveTo"](x + dx * radius, y + dy * radius));
    pen.closePath();
  } else if (shape === "cross") {
    pen.rect(x - radius, y - radius / 3, 2 * radius, (2 * radius) / 3);
    pen.rect(x - radius / 3, y - radius, (2 * radius) / 3, 2 * radius);
  } else if (shape === "flame") {
    pen.moveTo(x + 0.15 * radius, y - 1.3 * radius);
    pen.bezierCurveTo(x + 0.3 * radius, y - 0.4 * radius, x + 1.6 * radius, y + 0.7 * radius, x, y + radius);
    pen.bezierCurveTo(x - 1.4 * radius, y + 0.7 * radius, x - 0.7 * radius, y - 0.4 * radius, x + 0.15 * radius, y - 1.3 * radius);
  } else {
    pen.moveTo(x + radius, y);
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    if (shape === "ring") pen.arc(x, y, radius * 0.6, 0, 2 * Math.PI, true);
  }
}

export function ring(pen, x, y, radius, color, dashes = []) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.setLineDash(dashes);
  pen.strokeStyle = color;
  pen.lineWidth = 1.5;
  pen.stroke();
  pen.setLineDash([]);
}

/** Keeps labels and bubbles off each other. */
export class Room {
  boxes = [];

  take(x, y, width, height) {
    const free = this.boxes.every(([a, b, c, d]) => x >= a + c || a >= x + width || y >= b + d || b >= y + height);
    if (free) this.boxes.push([x, y, width, height]);
    return free;
  }
}

export function label(pen, room, text, x, y, radius, color) {
  pen.font = `11px ${FONT}`;
  const words = text.length > 24 ? `${text.slice(0, 23)}…` : text;
  const { width } = pen.measureText(words);
  const spots = [[x - width / 2, y + radius + 2], [x + radius + 3, y - 6], [x - radius - width - 3, y - 6], [x - width / 2, y - radius - 14]];
  const whole = spots.filter(([left]) => left >= 0 && left + width <= pen.canvas.clientWidth);
  const spot = whole.find(([left, top]) => room.take(left, top, width, 12));
  if (!spot) return;
  Object.assign(pen, { strokeStyle: "#0d1016c0", lineWidth: 3, lineJoin: "round", fillStyle: color });
  pen.strokeText(words, spot[0], spot[1] + 10);
  pen.fillText(words, spot[0], spot[1] + 10);
}

function wrapped(pen, text, widest) {
  const lines = [""];
  for (const word of text.split(/\s+/)) {
    const longer = `${lines.at(-1)} ${word}`.trim();
    if (lines.at(-1) && pen.measureText(longer).width > widest) lines.push(word);
    else lines[lines.length - 1] = longer;
  }
  return lines.length > 3 ? [lines[0], lines[1], `${lines[2]}…`] : lines;
}

export function bubble(pen, room, [text, channel], x, y, canvasWidth) {
  pen.font = `11.5px ${FONT}`;
  const lines = wrapped(pen, text, 170);
  const width = Math.min(Math.max(...lines.map((line) => pen.measureText(line).width)), 190) + 14;
  const height = 14 * lines.length + 7;
  const left = Math.min(Math.max(x - width / 2, 3), canvasWidth - width - 3);
  const tops = [0, 1, 2].flatMap((tier) => [y - height - 14 - tier * 25, y + 24 + tier * 25]);
  const top = tops.find((each) => each > 26 && room.take(left, each - 1, width, height + 2));
  if (top === undefined) return;
  const [edge, side] = top < y ? [top + height - 1, -1] : [top + 1, 1];
  const root = Math.min(Math.max(x, left + 10), left + width - 10);
  pen.fillStyle = channel === "voice" ? "#eef2f8" : "#bfe9f7";
  pen.beginPath();
  pen.roundRect(left, top, width, height, 7);
  pen.fill();
  pen.beginPath();
  pen.moveTo(root - 3, edge);
  pen.lineTo(x, y + 6 * side);
  pen.lineTo(root + 3, edge);
  pen.fill();
  pen.fillStyle = "#131821";
  lines.forEach((line, index) => pen.fillText(line, left + 7, top + 14.5 + 14 * index, 190));
}
