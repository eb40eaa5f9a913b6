import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { ModelServer } from "../../support/model-server";
import { Repo, tempFolder } from "../../support/repo";
import { type Editor, startEditor } from "../support/editor";

describe("two repositories in one window", () => {
  let editor: Editor;
  let model: ModelServer;
  let release: () => void;

  const status = (text: string) => editor.page.locator('.statusbar-item[id$="kanzaki.status"]').getByText(text);

  async function pressReviewStaged(name: string): Promise<void> {
    const row = (await editor.openSourceControl()).locator(".scm-view .scm-provider", { hasText: name });
    await row.hover();
    await row.locator('.action-label[aria-label^="Review Staged"]').click();
  }

  before(async () => {
    model = await ModelServer.start();
    const released = new Promise<void>((resolve) => (release = resolve));
    model.on("verdicts", (answer) =>
      JSON.stringify(answer).includes("It holds") ? released.then(() => answer) : answer,
    );

    const folder = tempFolder();
    for (const [name, text] of Object.entries({ api: "alpha\n", web: "fine\n" })) {
      mkdirSync(join(folder, name));
      const repo = new Repo(join(folder, name));
      repo.git("init", "--quiet", "--initial-branch=main");
      repo.commit({ ".kanzaki/rules.md": "- [ ] @file No `alpha`\n" }).stage({ "a.txt": text });
    }
    editor = await startEditor({ folder, env: model.env });
  });

  after(async () => {
    await editor?.close();
    model.stop();
  });

  it("names the one that passed, and shows the other as not reviewed", async () => {
    await pressReviewStaged("web");

    await status("web: Passed · api: not reviewed").waitFor();
    await editor.reviewRow("Not reviewed, api").waitFor();
  });

  it("reviews the one whose button is pressed, while the other's review goes on", async () => {
    await editor.runCommand("Kanzaki: Clear Review");
    await pressReviewStaged("api");
    await editor.review.locator(".monaco-list-row", { hasText: /Reviewing.*api/ }).waitFor();

    await pressReviewStaged("web");
    await editor.reviewRow("Passed, web").waitFor();

    release();
    await status("api: Failed: 1 error").waitFor();
  });
});
