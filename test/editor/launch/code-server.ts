import { format } from "node:util";
import { chromium, type Page } from "playwright-core";
import { offlineFlags, viewport } from "./browser-options";
import type { EditorWindow, HostRun, Launcher } from "./launcher";
import type { Profile } from "./profile";
import type { Command } from "./provide-code-server";
import { installExtension, startServer } from "./server-process";

/** What the workbench logs in every healthy run. */
const routineLog =
  /^(Canceled$|Resolv\w+ connection token|Creating a socket|\[reconnection-grace-time|\[Service Worker)|additional builtin extensions/;

/** What Source Control logs when a test closes or damages a repository, and Chat after a scripted failure. */
const provokedLog =
  /^(Model is disposed!|Throttler is disposed|\[CHAT\] extension request ERRORED)|Failed to execute git/;

/** A spinner or a progress bar has the page drawn sixty times a second, in software. */
const STILL_PAGE = `{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(".codicon, .codicon::before, .progress-bit { animation: none !important }");
  document.adoptedStyleSheets.push(sheet);
}`;

/** VS Code as served by code-server and shown in headless Chromium. */
export function codeServerLauncher(command: Command, executablePath: string): Launcher {
  async function start<T>(profile: Profile, load: (window: EditorWindow, host: string) => Promise<T>): Promise<T> {
    const server = await startServer(command, profile);
    // With no graphics card, Chromium would emulate one.
    const launching = chromium.launch({ executablePath, args: [...offlineFlags, "--disable-gpu"] });
    const close = async () => {
      await launching.then(
        (browser) => browser.close(),
        () => {},
      );
      await server.stop();
    };

    try {
      const permissions = ["clipboard-read", "clipboard-write"];
      const page = await (await launching).newPage({ viewport, permissions, locale: "en-US" });
      await page.addInitScript(STILL_PAGE);
      return await load({ page, close }, server.host);
    } catch (error) {
      await close();
      throw error;
    }
  }

  return {
    install: (profile, vsix) => installExtension(command, profile, vsix),

    open: (profile, folder) =>
      start(profile, async (window, host) => {
        const kind = folder.endsWith(".code-workspace") ? "workspace" : "folder";
        await window.page.goto(`http://${host}/?${new URLSearchParams({ [kind]: folder })}`);
        return window;
      }),

    runTests: (profile, run) =>
      start(profile, async (window, host) => {
        const exitCode = await runInPage(window.page, testsUrl(host, run));
        await window.close();
        return exitCode;
      }),
  };
}

function testsUrl(host: string, { workspace, extension, testsModule }: HostRun): string {
  const remote = (path: string) => `vscode-remote://${host}${encodeURI(path)}`;
  const payload = JSON.stringify([
    ["extensionDevelopmentPath", remote(extension)],
    ["extensionTestsPath", remote(testsModule)],
  ]);
  return `http://${host}/?${new URLSearchParams({ workspace, payload })}`;
}

/** In a test run, the workbench hands its log and its exit code to these two functions. */
function runInPage(page: Page, url: string): Promise<number> {
  return new Promise((resolve, reject) => {
    page.on("crash", () => reject(new Error("The editor's page crashed.")));
    page.on("close", () => reject(new Error("The editor's page closed before the tests ended.")));
    Promise.all([
      page.exposeFunction("codeAutomationLog", printLog),
      page.exposeFunction("codeAutomationExit", resolve),
    ])
      .then(() => page.goto(url))
      .catch(reject);
  });
}

function printLog(_level: string, args: unknown[]): void {
  const line = format(...args);
  if (!routineLog.test(line) && !provokedLog.test(line)) console.log(line);
}
