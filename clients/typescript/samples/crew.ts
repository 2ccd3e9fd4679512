/** The firefighters' mind in TypeScript. Each fetches the tool for its job from the other, and then does the job. */
import { ActionFailed, type Agent } from "pineal";

interface Firefighter {
  role: "opener" | "sprayer";
  tool: "axe" | "hose";
}

export async function crew(me: Agent<Firefighter>): Promise<void> {
  for (;;) {
    try {
      await (me.body.role === "opener" ? breach(me) : douse(me));
    } catch (error) {
      if (!(error instanceof ActionFailed)) throw error;
      await me.sleep(1); // The door may still be shut, or the mate out of earshot.
    }
  }
}

async function breach(me: Agent<Firefighter>): Promise<void> {
  const door = await me.find<{ open: boolean }>("Door", (door) => !door.open);
  await hold(me, "axe");
  await me.do({ name: "chop", goal: `open ${door.id}`, because: "it is shut" }, door);
}

async function douse(me: Agent<Firefighter>): Promise<void> {
  const fire = await me.find<{ burning: boolean }>("Fire", (fire) => fire.burning);
  await hold(me, "hose");
  await me.do({ name: "spray", goal: `put out ${fire.id}`, because: "it is burning" }, fire);
}

/** A swap is a joint action. When both ask for it, it is done once. */
async function hold(me: Agent<Firefighter>, tool: Firefighter["tool"]): Promise<void> {
  if (me.body.tool === tool) return;
  const mate = await me.find<Firefighter>("Firefighter", (mate) => mate.tool === tool);
  await me.do({ name: "swap", goal: `hold the ${tool}` }, mate);
}
