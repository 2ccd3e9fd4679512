/** Runs the firefighters for the Python game: `pineal run swap --set crew=outside`. */
import { Host, LinkError } from "pineal";
import { crew } from "./crew.js";

try {
  const host = await Host.connect({ minds: { crew } });
  console.log("The crew has joined the game.");
  await host.closed;
  console.log("The game is over.");
} catch (error) {
  if (!(error instanceof LinkError)) throw error;
  console.error(`pineal: ${error.message}`);
  process.exitCode = 2;
}
