// Bundles the test files given as arguments, and runs them in the extension host of a real VS Code.
import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { chooseLauncher } from "../launch/launcher";
import { addFixtureExtension, createProfile } from "../launch/profile";
import { bundleForHost } from "./bundle-for-host";

async function main(): Promise<number> {
  const { values, positionals } = parseArgs({ options: { grep: { type: "string" } }, allowPositionals: true });
  const [testsModule, ...files] = await bundleForHost([join(__dirname, "host-entry.ts"), ...positionals]);
  const launcher = await chooseLauncher();

  const env = { TEST_TALLY: process.env.TEST_TALLY, TEST_SELECTION: JSON.stringify({ files, grep: values.grep }) };
  const profile = createProfile({ env });
  addFixtureExtension(profile, "chat-model");

  return launcher.runTests(profile, {
    workspace: createWorkspace(profile.root),
    extension: resolve("."),
    testsModule: testsModule!,
  });
}

/** VS Code restarts the extension host when the first folder changes, so an empty one holds that place. */
function createWorkspace(root: string): string {
  const file = join(root, "tests.code-workspace");
  mkdirSync(join(root, "empty"));
  writeFileSync(file, JSON.stringify({ folders: [{ path: "empty" }] }));
  return file;
}

main().then(process.exit, (error) => {
  console.error(error);
  process.exit(1);
});
