/** The swap as a game of its own. The firefighters' mind is Python, and runs in `pineal serve`. */
import { Engine, type EngineOptions } from "pineal";

export const HOUSE = [
  "......######", //
  "......#....#",
  "...........#",
  "......#....#",
  "......######",
];

interface Thing {
  id: string;
  x: number;
  y: number;
}
export type Firefighter = Thing & { role: "opener" | "sprayer"; tool: "axe" | "hose" };
export type Door = Thing & { open: boolean };
export type Fire = Thing & { burning: boolean };

export interface Swap {
  engine: Engine;
  door: Door;
  fire: Fire;
  crew: Firefighter[];
}

export async function start(log: (line: string) => void, options: EngineOptions = {}): Promise<Swap> {
  const engine = await Engine.connect({
    ...options,
    onSpeech: ({ text }) => log(text),
    actions: {
      chop(me: Firefighter, { door }: { door: Door }) {
        door.open = true;
        log(`${me.id} chops the door open`);
      },
      spray(me: Firefighter, { fire }: { fire: Fire }) {
        fire.burning = false;
        log(`${me.id} puts the fire out`);
      },
      swap(me: Firefighter, { mate }: { mate: Firefighter }) {
        [me.tool, mate.tool] = [mate.tool, me.tool];
        log(`${me.id} swaps tools with ${mate.id}`);
      },
    },
  });
  const door: Door = { id: "door", x: 6.5, y: 2.5, open: false };
  const fire: Fire = { id: "fire", x: 9.5, y: 1.5, burning: true };
  const ann: Firefighter = { id: "ann", x: 1.5, y: 0.5, role: "opener", tool: "hose" };
  const bob: Firefighter = { id: "bob", x: 1.5, y: 4.5, role: "sprayer", tool: "axe" };
  engine.setLevel(HOUSE);
  engine.add(door, "Door");
  engine.add(fire, "Fire");
  engine.add(ann, "Firefighter", { mind: "crew" });
  engine.add(bob, "Firefighter", { mind: "crew", knows: [fire] });
  return { engine, door, fire, crew: [ann, bob] };
}
