/** Plays the swap in a browser, on a canvas. */
import { HOUSE, start, type Swap } from "./swap.js";

const CELL = 60; // Pixels.

const form = document.querySelector("form");
const pen = document.querySelector("canvas")?.getContext("2d");
const status = document.querySelector("output");
const list = document.querySelector("ol");
if (!form || !pen || !status || !list) throw new Error("this script belongs to index.html");

const log = (line: string): void => list.append(Object.assign(document.createElement("li"), { textContent: line }));

const play = async (url: string, token: string): Promise<string> => {
  const game = await start(log, { url, token });
  const { engine, fire } = game;
  let before = await new Promise(requestAnimationFrame);
  while (fire.burning) {
    const now = await new Promise(requestAnimationFrame);
    // A hidden tab gets no frames, so a long gap counts as a short one. Lock-step repeats only with equal steps.
    engine.update(engine.lockstep ? 0.05 : Math.min((now - before) / 1000, 0.1));
    before = now;
    status.value = engine.connected ? `${engine.time.toFixed(1)} s` : "Reconnecting…";
    draw(pen, game);
  }
  await engine.close();
  return `The fire is out after ${engine.time.toFixed(1)} s.`;
};

form.onsubmit = async (event) => {
  event.preventDefault();
  const given = new FormData(form);
  list.replaceChildren();
  status.value = "Connecting…";
  form.inert = true;
  status.value = await play(given.get("url") as string, given.get("token") as string).catch(String);
  form.inert = false;
};
draw(pen);

function draw(pen: CanvasRenderingContext2D, game?: Swap): void {
  const box = (colour: string, x: number, y: number, width: number, height: number): void => {
    pen.fillStyle = colour;
    pen.fillRect((x - width / 2) * CELL, (y - height / 2) * CELL, width * CELL, height * CELL);
  };
  const disc = (colour: string, x: number, y: number, radius: number, label: string): void => {
    pen.fillStyle = colour;
    pen.beginPath();
    pen.arc(x * CELL, y * CELL, radius * CELL, 0, 2 * Math.PI);
    pen.fill();
    Object.assign(pen, { fillStyle: "white", font: "13px sans-serif", textAlign: "center", textBaseline: "middle" });
    const lines = label.split(" ");
    lines.forEach((line, i) => pen.fillText(line, x * CELL, y * CELL + 14 * (i - (lines.length - 1) / 2)));
  };
  HOUSE.forEach((row, y) => {
    for (let x = 0; x < row.length; x++) box(row[x] === "#" ? "#55504b" : "#e9e4d8", x + 0.5, y + 0.5, 1, 1);
  });
  if (!game) return;
  const { door, fire, crew } = game;
  if (door.open) box("#9a6530", door.x, door.y - 0.42, 1, 0.16);
  else box("#9a6530", door.x, door.y, 0.3, 1);
  disc(fire.burning ? "#d9480f" : "#8a8a8a", fire.x, fire.y, 0.4, fire.burning ? "fire" : "out");
  for (const { id, role, tool, x, y } of crew)
    disc(role === "opener" ? "#2b8a3e" : "#1864ab", x, y, 0.38, `${id} ${tool}`);
}
