/** Plays the swap under Node, as fast as the server answers. */
import { LinkError } from "pineal";
import { start } from "./swap.js";

try {
  const { engine, fire } = await start(console.log);
  while (fire.burning && engine.time < 60) await engine.step(0.1);
  await engine.close();
  console.log(`The fire is ${fire.burning ? "still burning" : "out"} after ${engine.time.toFixed(1)} s.`);
  process.exitCode = fire.burning ? 1 : 0;
} catch (error) {
  if (!(error instanceof LinkError)) throw error;
  console.error(`pineal: ${error.message}`);
  process.exitCode = 2;
}
