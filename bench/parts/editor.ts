// The extension in a real VS Code: its activation time, and how long each feature takes and holds the extension host.
import { execSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { loadavg } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { name, publisher, version } from "../../package.json";
import { chooseLauncher } from "../../test/editor/launch/launcher";
import { createProfile } from "../../test/editor/launch/profile";
import { startEditor } from "../../test/editor/support/editor";
import { ModelServer } from "../../test/support/model-server";
import { filler, Repo, tempFolder } from "../../test/support/repo";

const STARTS = 5;
const SIZES = [
  { files: 20, rules: 30, scars: 40 },
  { files: 2000, rules: 300, scars: 400 },
];
type Size = (typeof SIZES)[number];
const RULES = "- [ ] @file No `alpha`\n- [ ] @forbid(/\\bbeta\\b/) No beta\n";
const project = join(__dirname, "../..");

/** Wraps the installed extension, to log how long its thread ran (on Linux) and how long it took, to load and to `activate`. */
function timeActivation(extensions: string, log: string): void {
  const path = join(extensions, `${publisher}.${name}-${version}`, "dist/extension.js");
  const clocks = `() => [parseInt(require("fs").readFileSync("/proc/thread-self/schedstat", "utf8")) / 1e6, performance.now()]`;
  const wrapped = `const __clocks = ${clocks}, __start = __clocks();
${readFileSync(path, "utf8")}
const __since = (start) => __clocks().map((now, index) => now - start[index]);
const __loading = __since(__start), __activate = module.exports.activate;
module.exports = { activate(context) {
  const start = __clocks(), services = __activate(context);
  require("fs").appendFileSync(${JSON.stringify(log)}, __since(start).map((ms, index) => Math.round(ms + __loading[index])) + "\\n");
  return services;
} };`;
  writeFileSync(path, wrapped);
}

async function activationTimes(): Promise<string> {
  const log = join(tempFolder(), "activations");
  const editor = await startEditor({ folder: Repo.with(RULES).root });
  const status = editor.page.locator('.statusbar-item[id$="kanzaki.status"]');
  await status.waitFor();
  timeActivation(editor.profile.extensions, log);
  for (let start = 0; start < STARTS; start++) {
    await editor.page.reload();
    await status.waitFor();
  }
  await editor.close();
  const rows = readFileSync(log, "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(",").map(Number));
  const column = (index: number) =>
    rows
      .map((row) => row[index])
      .sort((a, b) => a - b)
      .join(", ");
  return `${column(0)} ms of the host's thread, within ${column(1)} ms while the editor itself starts`;
}

const lesson = (n: number) =>
  `- [ ] No \`old${n}x\`\n\n  \`\`\`js bad\n  old${n}x();\n  \`\`\`\n\n  \`\`\`js good\n  keep();\n  \`\`\`\n`;
const times = <Item>(length: number, make: (index: number) => Item) => Array.from({ length }, (_, n) => make(n));

/** Every second staged file has a finding, half of them from the model and half from the pattern. */
function repositoryOf({ files, rules, scars }: Size): Repo {
  const scarred = (mark: string) =>
    Object.fromEntries(times(scars, (n) => [`lessons/${n}.js`, `${mark}habit${n % 8}(${n});\n${filler(20)}`]));
  const repo = Repo.with(RULES, { "lessons/.kanzaki/rules.md": times(rules, lesson).join("\n"), ...scarred("") });
  for (let index = 0; index < files; index++) {
    repo.write({
      [`src/${index % 40}/${index}.txt`]: `${filler(40)}${["alpha", "", "beta", ""][index % 4]} ${index}\n`,
    });
  }
  repo.git("add", "--all");
  return repo.write(scarred("// @kizu[reject]: revert this change\n"));
}

async function timeFeatures(size: Size): Promise<number> {
  console.log(`${size.files} staged files, ${size.rules} rules and ${size.scars} scars:`);
  const repo = repositoryOf(size);

  // Inside the extension's folder, so that it gets the same `vscode` object.
  const testsModule = join(project, ".cache/bench/in-host.js");
  const entryPoints = [join(project, "bench/editor/in-host.ts")];
  await build({ entryPoints, outfile: testsModule, bundle: true, platform: "node", external: ["vscode"] });

  const workspace = new Repo(tempFolder()).write({
    "a.code-workspace": JSON.stringify({ folders: [{ path: repo.root }] }),
  });
  // The model answers from this process, so that its own work is not counted as the host's.
  const model = await ModelServer.start();
  const env = { ...model.env, BENCH_FINDINGS: String(size.files / 2) };
  const profile = createProfile({ env, settings: { "kanzaki.askAboveTokens": 100_000_000 } });
  const run = { workspace: workspace.path("a.code-workspace"), extension: project, testsModule };
  return (await chooseLauncher()).runTests(profile, run).finally(() => {
    model.stop();
    rmSync(profile.root, { recursive: true });
  });
}

async function main(): Promise<void> {
  execSync("npm run --silent package", { cwd: project, stdio: "ignore" });
  console.log(`Activation, ${STARTS} starts: ${await activationTimes()}`);
  for (const size of SIZES) process.exitCode ||= await timeFeatures(size);
  console.log(`Load average: ${loadavg()[0].toFixed(1)}`);
}

void main();
