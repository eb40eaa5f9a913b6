import type { Page } from "playwright-core";
import { codeServerLauncher } from "./code-server";
import { desktopLauncher } from "./desktop";
import { provideChromium } from "./provide-chromium";
import { provideCodeServer } from "./provide-code-server";
import type { Profile } from "./profile";

/** One way to run VS Code. */
export interface Launcher {
  install(profile: Profile, vsix: string): Promise<void>;
  open(profile: Profile, folder: string): Promise<EditorWindow>;
  /** Resolves to the editor's exit code. */
  runTests(profile: Profile, run: HostRun): Promise<number>;
}

export interface EditorWindow {
  page: Page;
  close(): Promise<void>;
}

export interface HostRun {
  workspace: string;
  extension: string;
  testsModule: string;
}

let chosen: Promise<Launcher> | undefined;

/** code-server where it can be had, and desktop VS Code otherwise or with TEST_EDITOR=desktop. */
export function chooseLauncher(): Promise<Launcher> {
  return (chosen ??= choose());
}

async function choose(): Promise<Launcher> {
  const codeServer = process.env.TEST_EDITOR === "desktop" ? undefined : await provideCodeServer();
  return codeServer ? codeServerLauncher(codeServer, provideChromium()) : desktopLauncher();
}
