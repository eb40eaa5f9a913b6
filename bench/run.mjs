// `npm run bench -- [part...]`. The figures in docs/performance.md come from here.
// `npm run bench -- judgement [option...]` pays a real model, so it runs only by name.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";

const folder = new URL("parts/", import.meta.url);
const parts = readdirSync(folder).map((name) => name.replace(/\.\w+$/, ""));
const words = process.argv.slice(2);

function run(file, args = []) {
  const { status } = spawnSync(process.execPath, ["--import=tsx", fileURLToPath(file), ...args], { stdio: "inherit" });
  process.exitCode ||= status ?? 1;
}

if (words[0] === "judgement") {
  run(new URL("judgement/run.ts", import.meta.url), words.slice(1));
} else {
  for (const part of words.length > 0 ? words : parts) {
    const file = readdirSync(folder).find((name) => name.startsWith(`${part}.`));
    if (!file) {
      throw new Error(`There is no benchmark "${part}". There are: ${parts.join(", ")}, and judgement on its own.`);
    }
    console.log(`\n=== ${part}`);
    run(new URL(file, folder));
  }
}
