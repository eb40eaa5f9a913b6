// Takes docs/images/terminal.png from the built command in tmux: `npm run build && npx tsx scripts/screenshots/terminal.ts`.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { createExample } from "../../examples/create.mjs";
import { offlineFlags } from "../../test/editor/launch/browser-options";
import { provideChromium } from "../../test/editor/launch/provide-chromium";
import { provideProgram } from "../../test/support/provide-program";
import { Repo } from "../../test/support/repo";
import { Tmux } from "../../test/support/tmux";
import { startExampleModel } from "./example-model";
import { pageOf } from "./terminal-page";

/** Colours are drawn a moment after the text. */
const SETTLE_MS = 1500;

async function capture(): Promise<string> {
  const repo = new Repo();
  await createExample(repo.root);
  const model = await startExampleModel();
  const tmux = new Tmux((await provideProgram("tmux"))!, repo, { size: [132, 36], env: model.env });
  try {
    await tmux.shows(/FOLLOWING/);
    tmux.press("v");
    await tmux.shows(/Failed/);
    tmux.press("Left", "Left", "Space", "/", "order.email", "Enter", "Escape");
    await sleep(SETTLE_MS);
    tmux.press("c", "keep the email out of the log", "Enter");
    await tmux.shows(/@kizu/);
    tmux.press("v");
    await tmux.shows(/✗ Failed/);
    await sleep(SETTLE_MS);
    return tmux.screen("-e", "-N");
  } finally {
    tmux.stop();
    model.stop();
  }
}

async function main(): Promise<void> {
  const html = pageOf(await capture(), "dark");
  const browser = await chromium.launch({ executablePath: provideChromium(), args: offlineFlags });
  const page = await browser.newPage();
  await page.setContent(html);
  await page.locator("main").screenshot({ path: join(__dirname, "../../docs/images/terminal.png") });
  await browser.close();
}

void main();
