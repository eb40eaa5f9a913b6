import { cpSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { name, version } from "../../../package.json";
import { chooseLauncher, type EditorWindow, type Launcher } from "../launch/launcher";
import {
  addFixtureExtension,
  addLanguagePack,
  createProfile,
  type Profile,
  type ProfileOptions,
} from "../launch/profile";
import type { ChatModelOptions } from "./chat-model";
import { eventually } from "./eventually";
import { type ProblemRow, readProblemRows } from "./problem-rows";

export interface EditorOptions extends ProfileOptions {
  /** A folder, or a `.code-workspace` file. */
  folder: string;
  /** Makes `vscode.lm` offer one model, whose answers come from the test's own server. */
  chatModel?: ChatModelOptions;
}

const vsix = join(__dirname, `../../../${name}-${version}.vsix`);

export const openEditors = new Set<Editor>();

let installing: Promise<string> | undefined;

/** The folder that each editor gets a copy of. The fixture in it offers no model until a setting asks for one. */
async function installOnce(launcher: Launcher): Promise<string> {
  const profile = createProfile({});
  process.once("exit", () => rmSync(profile.root, { recursive: true, force: true }));
  addFixtureExtension(profile, "chat-model");
  await launcher.install(profile, vsix);
  return profile.extensions;
}

/** UI tests and scripts: opens a new VS Code, with the .vsix from `npm run package` installed. */
export async function startEditor({ folder, chatModel, ...options }: EditorOptions): Promise<Editor> {
  const launcher = await chooseLauncher();
  const profile = createProfile({ ...options, settings: { "fixture.chatModel": chatModel, ...options.settings } });

  cpSync(await (installing ??= installOnce(launcher)), profile.extensions, { recursive: true });
  if (options.language) addLanguagePack(profile, options.language);

  const editor = new Editor(await launcher.open(profile, folder), profile);
  await editor.page.locator(".explorer-folders-view").waitFor({ timeout: 60_000 });
  return editor;
}

export class Editor {
  /** For whatever the methods below do not cover. */
  readonly page: Page;

  constructor(
    private readonly window: EditorWindow,
    readonly profile: Profile,
  ) {
    this.page = window.page;
    openEditors.add(this);
  }

  /** Runs the command with exactly this title in the palette, such as "View: Show Extensions". */
  async runCommand(title: string): Promise<void> {
    const palette = this.page.locator(".quick-input-widget");
    // Until the list is filtered, its rows may yet be given to other commands.
    const entry = palette.locator(".label-name:has(.highlight)").getByText(title, { exact: true }).first();

    // An open palette does not list the commands that arrive later, so each attempt opens it anew.
    await eventually(async () => {
      await this.page.keyboard.press("F1");
      await palette.locator(".quick-input-box input").fill(`>${title}`, { timeout: 2000 });
      await entry.waitFor({ timeout: 2000 }).catch(async (error) => {
        await this.page.keyboard.press("Escape");
        throw new Error(`The palette has no command "${title}".`, { cause: error });
      });
      // The palette closes if something else takes the focus first.
      await entry.click({ timeout: 10_000, noWaitAfter: true });
    }, 30_000);
  }

  /** The command waits until the window has stored its state, which the browser's own reload does not. */
  async reload(): Promise<void> {
    await Promise.all([this.page.waitForEvent("load"), this.runCommand("Developer: Reload Window")]);
    await this.page.locator(".part.statusbar").waitFor();
  }

  /** Shows Source Control with a repository in it, and returns the side bar. The pointer rests there, so its buttons show. */
  async openSourceControl(): Promise<Locator> {
    const tab = this.page.locator(".activitybar .action-item:has(.codicon-source-control-view-icon)");
    if ((await tab.getAttribute("aria-selected")) !== "true") await tab.click();

    const sideBar = this.page.locator(".part.sidebar");
    await sideBar.locator(".scm-view .scm-input").first().hover();
    return sideBar;
  }

  /** The rows now on screen in Problems, which it opens if need be. Read them inside `eventually`. */
  async problems(): Promise<ProblemRow[]> {
    const panel = this.page.locator(".markers-panel");
    if (!(await panel.isVisible())) await this.runCommand("Problems: Focus on Problems View");
    return readProblemRows(panel);
  }

  /** Opens a file by a part of its path, at a line. */
  async openFile(path: string, line = 1): Promise<void> {
    const picker = this.page.locator(".quick-input-widget");
    await this.runCommand("Go to File...");
    await picker.locator(".quick-input-box input").fill(`${path}:${line}`);
    await picker.locator(".label-name").getByText(basename(path), { exact: true }).first().click();
    await this.page.locator(`.monaco-editor.focused[data-uri$="${path}"]`).waitFor();
  }

  /**
   * Waits for a notification, and then presses its button or hands it to `use`. VS Code shows no toast for the fourth
   * notification within 800 ms, and hides each after some seconds, so this also looks in the notification centre.
   */
  async notification(text: string, use: string | ((item: Locator) => Promise<unknown>) = async () => {}) {
    const item = this.page.locator(".notification-list-item:visible", { hasText: text }).first();
    const bell = this.page.locator('[id="status.notifications"]');
    const centre = this.page.locator(".notifications-center.visible");

    await item.waitFor({ timeout: 4000 }).catch(() => bell.click());
    await item.waitFor();
    await (typeof use === "string" ? item.getByRole("button", { name: use, exact: true }).click() : use(item));
    if (await centre.isVisible()) await bell.click();
  }

  /** The colour of the last token in the open file that holds `text`. */
  colourOf(text: string): Promise<string> {
    const token = this.page.locator(".view-line span span", { hasText: text }).last();
    return token.evaluate((span) => getComputedStyle(span).color);
  }

  /** Kanzaki's Review view. */
  get review(): Locator {
    return this.page.locator('.part.sidebar .pane:has(.pane-header[aria-label^="Review"])');
  }

  /** A row of the Review view, by the start of what a screen reader says. */
  reviewRow(label: string): Locator {
    return this.review.locator(`.monaco-list-row[aria-label^=${JSON.stringify(label)}]`);
  }

  /** VS Code drops a click on a row that is being drawn again, so this clicks until the file is open. */
  async openFinding(place: string): Promise<void> {
    const tab = this.page.locator(".tab.active", { hasText: basename(place.split(":")[0]!) });
    await eventually(async () => {
      await this.reviewRow(place).click({ position: { x: 80, y: 10 } });
      await tab.waitFor({ timeout: 3000 });
    }, 30_000);
  }

  async screenshot(path: string): Promise<void> {
    await this.page.screenshot({ path, animations: "disabled" });
  }

  async close(): Promise<void> {
    if (!openEditors.delete(this)) return;
    await this.window.close();
    rmSync(this.profile.root, { recursive: true, force: true, maxRetries: 10 });
  }
}
