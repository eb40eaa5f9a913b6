// What `npm start` runs. Arguments go on to `kanzaki check`.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { createExample } from "./create.mjs";

const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const folder = inProject(".cache/example");

await createExample(folder);
console.log("Reviewing a staged refund feature in .cache/example against its .kanzaki/rules.md\n");

const args = [inProject("dist/kanzaki.js"), "check", "--no-block", ...process.argv.slice(2)];
process.exitCode = spawnSync(process.execPath, args, { cwd: folder, stdio: "inherit" }).status ?? 1;
