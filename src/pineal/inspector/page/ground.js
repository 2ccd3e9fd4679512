// A level: its picture, and how far one can see across it.

const SHADES = [[30, 37, 49], [44, 66, 92], [36, 62, 50], [84, 96, 118], [45, 44, 44]]; // Floor, fence, cover, wall, costly.
const OPAQUE = 2;
const RAYS = 360; // In a full circle.
const FURTHEST_RAY = 400; // Cells.

export class Ground {
  constructor({ width, height, scale, cells }) {
    this.width = width;
    this.height = height;
    this.scale = scale;
    const text = atob(cells);
    this.cells = new Uint8Array(text.length);
    const image = new ImageData(width, height);
    for (let index = 0; index < text.length; index++) {
      const cell = (this.cells[index] = text.charCodeAt(index));
      image.data.set(SHADES[cell & 3 || cell], 4 * index);
      image.data[4 * index + 3] = 255;
    }
    this.picture = Object.assign(document.createElement("canvas"), { width, height });
    this.picture.getContext("2d").putImageData(image, 0, 0);
  }
}

/** The outline of what a sense covers. `blocked` has "column,row" for each cell that an entity blocks. */
export function fieldOfView(ground, blocked, x, y, facing, [range, degrees, walls]) {
  const path = new Path2D();
  const width = facing === null ? 2 * Math.PI : (degrees * Math.PI) / 180;
  const count = Math.ceil((RAYS * width) / (2 * Math.PI));
  if (width < 2 * Math.PI) path.moveTo(x, y);
  for (let ray = 0; ray <= count; ray++) {
    const angle = (facing ?? 0) - width / 2 + (width * ray) / count + 1e-4;
    const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
    const length = walls ? rayLength(ground, blocked, x, y, dx, dy, range) : range;
    path.lineTo(x + dx * length, y + dy * length);
  }
  path.closePath();
  return path;
}

function rayLength(ground, blocked, x, y, dx, dy, range) {
  const scale = ground?.scale ?? 1;
  let [column, row] = [Math.floor(x / scale), Math.floor(y / scale)];
  let nextX = ((column + (dx > 0 ? 1 : 0)) * scale - x) / dx;
  let nextY = ((row + (dy > 0 ? 1 : 0)) * scale - y) / dy;
  for (let crossed = 0; crossed < 2 * FURTHEST_RAY; crossed++) {
    const length = Math.min(nextX, nextY);
    if (length >= range) break;
    if (nextX < nextY) [column, nextX] = [column + Math.sign(dx), nextX + scale / Math.abs(dx)];
    else [row, nextY] = [row + Math.sign(dy), nextY + scale / Math.abs(dy)];
    const outside = ground && (column < 0 || row < 0 || column >= ground.width || row >= ground.height);
    if (outside || ground?.cells[row * ground.width + column] & OPAQUE) return length;
    if (blocked.size && blocked.has(`${column},${row}`)) return length;
  }
  return range;
}
