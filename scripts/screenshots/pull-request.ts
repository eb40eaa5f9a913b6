// Takes docs/images/pull-request.png on a real Gitea: `npm run build && npx tsx scripts/screenshots/pull-request.ts`.
import assert from "node:assert/strict";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { createExample } from "../../examples/create.mjs";
import { offlineFlags } from "../../test/editor/launch/browser-options";
import { provideChromium } from "../../test/editor/launch/provide-chromium";
import { kanzaki } from "../../test/support/cli";
import { Gitea, PASSWORD } from "../../test/support/forges/gitea";
import type { ModelServer } from "../../test/support/model-server";
import { provideProgram } from "../../test/support/provide-program";
import { Repo } from "../../test/support/repo";
import { startExampleModel } from "./example-model";

const FILE = "src/refunds.js";

/** Takes the example through findings, a fix, a waiver and a rerun. Returns the request's page. */
async function stage(gitea: Gitea, model: ModelServer): Promise<string> {
  const repo = new Repo();
  await createExample(repo.root);
  repo.git("switch", "--quiet", "--create", "feature");
  const commitWithout = (lines: RegExp, message: string) =>
    repo.stage({ [FILE]: repo.read(FILE).replace(lines, "") }).git("commit", "--quiet", "--message", message);
  // Three findings fit in a picture.
  repo.git("reset", "--quiet");
  commitWithout(/.*(TODO|order\.email).*\n/g, "Refund an order");
  const pull = await gitea.open(repo, { name: "shop", title: "Refund an order" });
  async function check(): Promise<string> {
    const env = { ...model.env, ...pull.env, KANZAKI_MODEL: "scripted-example" };
    const { stderr } = await kanzaki(repo, ["check", "--publish"], { env });
    console.log(stderr.trim());
    return stderr;
  }

  await check();
  commitWithout(/.*console\.log.*\n/, "Drop the console line");
  await pull.push();
  await check();

  const thread = (await pull.read()).threads.find(({ body }) => body.includes("REFUND_LIMIT_CENTS"))!;
  await pull.reply("writer", thread, "/kanzaki dismiss The platform sets this variable");
  await check();
  assert.match(await check(), /is up to date/);
  return `${pull.url}/pulls/1`;
}

async function main(): Promise<void> {
  const browser = await chromium.launch({ executablePath: provideChromium(), args: offlineFlags });
  const gitea = await Gitea.start((await provideProgram("gitea"))!);
  const model = await startExampleModel();
  try {
    const url = await stage(gitea, model);
    const page = await browser.newPage({ viewport: { width: 1200, height: 900 } });
    await page.request.post(`${gitea.url}/user/login`, { form: { user_name: "writer", password: PASSWORD } });
    await page.goto(url);
    const review = (await page.locator(".timeline-item-group").first().boundingBox())!;
    const summary = (await page.locator(".timeline-item.comment", { hasText: "Kanzaki: Failed" }).boundingBox())!;
    const [x, y] = [review.x - 70, review.y];
    const clip = { x, y, width: summary.x + summary.width + 10 - x, height: summary.y + summary.height - y };
    await page.screenshot({ path: join(__dirname, "../../docs/images/pull-request.png"), fullPage: true, clip });
  } finally {
    await browser.close();
    await gitea.stop();
    model.stop();
  }
}

void main();
