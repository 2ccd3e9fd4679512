// npm links a package that is installed from a path, and fetches nothing for it. So a fresh clone fetches its own.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

const run = (command) => execSync(command, { stdio: ["ignore", 2, 2] });

if (!existsSync("node_modules/typescript")) run("npm ci --prefix . --include=dev --ignore-scripts");
run("npm run build --prefix .");
