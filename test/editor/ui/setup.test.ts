import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { AuthServer } from "../../support/auth-server";
import { ollamaPages } from "../../support/local-pages";
import { Fault, ModelServer } from "../../support/model-server";
import { filler, Repo, tempFolder } from "../../support/repo";
import { type Editor, startEditor } from "../support/editor";
import { eventually } from "../support/eventually";

const LAUNCHER = ".config/kanzaki/bin/kizu";
const KEY = "sk-ant-a-key-for-tests-only-7391";

describe("setting the editor up", () => {
  const home = tempFolder();
  const loginFile = join(home, ".config/kanzaki/credentials.json");
  let editor: Editor;
  let model: ModelServer;
  let auth: AuthServer;
  let repo: Repo;

  const picker = () => editor.page.locator(".quick-input-widget");
  const row = (text: string) => picker().locator(".monaco-list-row", { hasText: text }).first();
  const status = (text: string) => editor.page.locator('.statusbar-item[id$="kanzaki.status"]', { hasText: text });

  async function choose(label: string): Promise<void> {
    await editor.runCommand("Notifications: Clear All Notifications");
    await editor.runCommand("Kanzaki: Choose Model");
    await row("ChatGPT sign-in").waitFor();
    await row(label).click();
  }

  async function answer(prompt: string, text: string): Promise<void> {
    await picker().getByText(prompt).first().waitFor();
    await picker().locator(".quick-input-box input").fill(text);
    await editor.page.keyboard.press("Enter");
  }

  before(async () => {
    [model, auth] = await Promise.all([ModelServer.start(), AuthServer.start()]);
    repo = Repo.empty().commit({ "README.md": "" }).stage({ "a.txt": "alpha\n" });
    new Repo(home).write({ [LAUNCHER]: "#!/bin/sh\nexec /an/earlier/version\n" });
    const env = {
      HOME: home,
      USERPROFILE: home,
      ANTHROPIC_BASE_URL: new URL(model.url).origin,
      KANZAKI_CHATGPT_ISSUER: auth.url,
      KANZAKI_CHATGPT_API: model.url,
    };
    const settings = { "kanzaki.askAboveTokens": 5000 };
    editor = await startEditor({ folder: repo.root, env, settings, chatModel: { baseUrl: model.url } });
  });

  beforeEach(() => {
    model.requests = [];
    model.script = (reply) => reply;
  });

  after(async () => {
    await editor?.close();
    model.stop();
    auth.stop();
  });

  it("points hooks at this version after an update, in any project", () =>
    eventually(() => assert.match(readFileSync(join(home, LAUNCHER), "utf8"), /kanzaki-review.*kizu\.js/), 60_000));

  it("leads a first review to Choose Model, and then goes on", async () => {
    repo.write({ ".kanzaki/rules.md": "- [ ] @file No `alpha`\n" });
    await editor.runCommand("Kanzaki: Review Staged");
    await row("compatible server").waitFor();
    await row("compatible server").click();
    await answer("The base URL of", "localhost");
    model.pages = ollamaPages(["large", "small"], 16_000);
    await answer("is not valid", model.url);
    await row("Another name").waitFor();
    await row("small").click();
    assert.deepEqual(model.requests, []);
    await answer("Its key", "");

    await status("Failed: 1 error").waitFor();
    assert.equal(model.requests[0].body.model, "small");
    assert.ok(model.requests[0].body.max_tokens > 12_000);
  });

  it("changes only the key of a server that refused it, and resumes the review", async () => {
    model.script = (reply, { headers }) => (headers.authorization === "Bearer new-key" ? reply : Fault.status(401));
    repo.stage({ "a.txt": "alpha\nalpha again\n" });
    await editor.runCommand("Kanzaki: Review Staged");
    await editor.notification("(401 Scripted failure). Run Kanzaki: Choose Model.", "Change Model");
    await row("Change Key").click();
    await answer("Paste the key", "new-key");

    await status("Failed: 2 errors").waitFor();
    assert.equal(model.requests.at(-1)!.body.model, "small");
  });

  it("takes one of the editor's models in place of a login", async () => {
    await choose("One of the editor's models");
    await row("fixture/test-model").click();
    await editor.notification("Reviews now go to Test Model", "Test");

    await editor.notification("Test Model can review");
    assert.equal(model.requests[0].body.model, "test-model");
  });

  it("asks before a large review, and sends it only after a yes", async () => {
    const dialog = editor.page.locator(".monaco-dialog-box", { hasText: /Files to send: 2.*Tokens: about \d/s });
    repo.stage({ "a.txt": "fine\n", "b.txt": filler(2000) });

    await editor.runCommand("Kanzaki: Review Staged");
    await dialog.waitFor();
    await dialog.getByRole("button", { name: "Cancel" }).click();
    await status("Incomplete").waitFor();
    assert.deepEqual(model.requests, []);

    await editor.runCommand("Kanzaki: Review Again");
    await dialog.getByRole("button", { name: "Review", exact: true }).click();
    await status("Passed").waitFor();
  });

  it("keeps a key out of files, and says what overrides the choice", async () => {
    repo.write({ ".env": "KANZAKI_MODEL=other\n" });
    await choose("Anthropic key");
    await answer("Paste the key", KEY);
    await editor.notification("KANZAKI_MODEL in .env. Reviews now go to other at");
    repo.write({ ".env": "" });

    await choose("one tiny request");
    await editor.notification("can review");
    assert.deepEqual([model.requests[0].headers["x-api-key"], existsSync(loginFile)], [KEY, false]);

    await choose("From ANTHROPIC_BASE_URL");
    await row("a key ending in 7391").waitFor();
    await editor.page.keyboard.press("Escape");
  });

  it("signs in to ChatGPT for the command line too, and out again", async function () {
    // Desktop VS Code would open the user's own browser. A served one cannot open a link to loopback at all.
    if (!editor.page.url().startsWith("http")) this.skip();
    editor.page.context().once("page", (tab) => void tab.close());
    await choose("ChatGPT sign-in");
    await editor.notification("paste its link", "Copy Link");
    const link = await eventually(async () => new URL(await editor.page.evaluate("navigator.clipboard.readText()")));
    assert.equal(link.origin, auth.url);
    model.pages["/v1/models"] = () => ({
      models: ["large", "gpt-small"].map((slug) => ({ slug, visibility: "list" })),
    });
    await fetch(link);
    await row("gpt-small").click();
    model.pages = {};

    await editor.notification("Reviews now go to gpt-small", "Test");
    await eventually(() => assert.equal(model.requests.length, 1));
    await editor.notification("can review");
    assert.equal(model.requests[0].headers.authorization, `Bearer ${auth.accessToken}`);
    assert.equal(JSON.parse(readFileSync(loginFile, "utf8")).chatGpt.refreshToken, auth.refreshToken);

    await choose("Sign Out");
    await editor.notification("No model is set up");
    assert.deepEqual([existsSync(loginFile), auth.refreshToken], [false, ""]);
  });

  it("offers the editor's agent an MCP server that starts", async () => {
    await editor.runCommand("MCP: List Servers");
    await row("Kanzaki").click();
    await row("Start Server").click();

    await editor.page.locator(".part.panel .view-line", { hasText: /Discovered\s\d\stools/ }).waitFor();
  });
});
