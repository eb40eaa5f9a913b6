// The extension in a real VS Code: its activation time, and how long a very large review holds the extension host.
import { execSync } from "node:child_process";
import { rmSync } from "node:fs";
import { loadavg } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { chooseLauncher } from "../../test/editor/launch/launcher";
import { createProfile } from "../../test/editor/launch/profile";
import { startEditor } from "../../test/editor/support/editor";
import { filler, Repo, tempFolder } from "../../test/support/repo";

const STARTS = 5;
const FILES = 2000;
const RULES = "- [ ] @file No `alpha`\n- [ ] @forbid(/\\bbeta\\b/) No beta\n";
const project = join(__dirname, "../..");

/** As VS Code reports it: loading the code, and the call to `activate`. */
async function activationTimes(): Promise<number[]> {
  const editor = await startEditor({ folder: Repo.with(RULES).root });
  const row = editor.page.locator(".runtime-extensions-editor .extension", { hasText: "Kanzaki" });
  const times: number[] = [];
  while (times.length < STARTS) {
    await editor.page.locator('.statusbar-item[id$="kanzaki.status"]').waitFor();
    await editor.runCommand("Developer: Show Running Extensions");
    times.push(Number(/\d+/.exec(await row.locator(".activation-time").innerText())));
    await editor.runCommand("View: Close All Editors");
    await editor.page.reload();
  }
  await editor.close();
  return times.sort((a, b) => a - b);
}

/** Every second file has a finding, half of them from the model and half from the pattern. */
async function largeReview(): Promise<number> {
  const repo = Repo.with(RULES);
  for (let index = 0; index < FILES; index++) {
    repo.write({
      [`src/${index % 40}/${index}.txt`]: `${filler(40)}${["alpha", "", "beta", ""][index % 4]} ${index}\n`,
    });
  }
  repo.git("add", "--all");

  // Inside the extension's folder, so that it gets the same `vscode` object.
  const testsModule = join(project, ".cache/bench/in-host.js");
  const entryPoints = [join(project, "bench/editor/in-host.ts")];
  await build({ entryPoints, outfile: testsModule, bundle: true, platform: "node", external: ["vscode"] });

  const workspace = new Repo(tempFolder()).write({
    "a.code-workspace": JSON.stringify({ folders: [{ path: repo.root }] }),
  });
  const profile = createProfile({ settings: { "files.autoSave": "off", "kanzaki.askAboveTokens": 100_000_000 } });
  const run = { workspace: workspace.path("a.code-workspace"), extension: project, testsModule };
  return (await chooseLauncher()).runTests(profile, run).finally(() => rmSync(profile.root, { recursive: true }));
}

async function main(): Promise<void> {
  execSync("npm run --silent package", { cwd: project, stdio: "ignore" });
  console.log(`Activation, ${STARTS} starts: ${(await activationTimes()).join(", ")} ms`);
  process.exitCode = await largeReview();
  console.log(`Load average: ${loadavg()[0].toFixed(1)}`);
}

void main();
