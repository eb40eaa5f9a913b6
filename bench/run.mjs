// `npm run bench -- [part...]`. The figures in docs/performance.md come from here.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";

const folder = new URL("parts/", import.meta.url);
const parts = readdirSync(folder).map((name) => name.replace(/\.\w+$/, ""));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : parts;

for (const part of chosen) {
  const file = readdirSync(folder).find((name) => name.startsWith(`${part}.`));
  if (!file) {
    throw new Error(`There is no benchmark "${part}". There are: ${parts.join(", ")}.`);
  }
  console.log(`\n=== ${part}`);
  const { status } = spawnSync(process.execPath, ["--import=tsx", fileURLToPath(new URL(file, folder))], {
    stdio: "inherit",
  });
  process.exitCode ||= status ?? 1;
}
