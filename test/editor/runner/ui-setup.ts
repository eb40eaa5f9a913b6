import { join } from "node:path";
import { chooseLauncher } from "../launch/launcher";
import { openEditors } from "../support/editor";

/** A first run installs the editor, which takes longer than a test may. */
export async function mochaGlobalSetup(): Promise<void> {
  await chooseLauncher();
}

export const mochaHooks: Mocha.RootHookObject = {
  async afterEach(this: Mocha.Context) {
    if (this.currentTest?.state === "failed") await photographEditors(this.currentTest.fullTitle());
  },

  async afterAll() {
    for (const editor of openEditors) await editor.close();
  },
};

async function photographEditors(title: string): Promise<void> {
  for (const [index, editor] of [...openEditors].entries()) {
    const path = join(".cache", "failures", `${title.replace(/\W+/g, "-").slice(0, 100)}-${index + 1}.png`);
    await editor.screenshot(path).then(
      () => console.log(`      The editor at this failure: ${path}`),
      (error) => console.log(`      No screenshot of this failure: ${error}`),
    );
  }
}
