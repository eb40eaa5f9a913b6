import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { promisify } from "node:util";
import {
  downloadAndUnzipVSCode,
  resolveCliPathFromVSCodeExecutablePath,
  runTests,
  TestRunFailedError,
} from "@vscode/test-electron";
import { _electron } from "playwright-core";
import { offlineFlags, viewport } from "./browser-options";
import type { EditorWindow, HostRun, Launcher } from "./launcher";
import type { Profile } from "./profile";
import { installOnce } from "./shared-cache";

const version = "1.114.0";

// On Windows, VS Code's command line and `runTests` both go through a shell.
const shell = process.platform === "win32";
const quote = (word: string) => (shell ? `"${word}"` : word);

const desktopFlags = [
  ...offlineFlags,
  "--no-sandbox",
  "--disable-gpu-sandbox",
  "--disable-updates",
  "--disable-telemetry",
  "--skip-welcome",
  "--skip-release-notes",
  "--use-inmemory-secretstorage",
];

/** Desktop VS Code, downloaded once by @vscode/test-electron. */
export async function desktopLauncher(): Promise<Launcher> {
  if (process.platform === "linux" && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new Error(
      "Desktop VS Code needs a display. Run `xvfb-run -a npm test`, or install code-server or micromamba.",
    );
  }

  const executable = await download();
  return {
    install: (profile, vsix) => install(executable, profile, vsix),
    open: (profile, folder) => open(executable, profile, folder),
    runTests: (profile, run) => runInHost(executable, profile, run),
  };
}

async function download(): Promise<string> {
  const folder = await installOnce(`vscode-${version}`, async (cachePath) => {
    const executable = await downloadAndUnzipVSCode({ version, cachePath });
    writeFileSync(join(cachePath, "executable.txt"), relative(cachePath, executable));
  });
  return join(folder, readFileSync(join(folder, "executable.txt"), "utf8"));
}

async function install(executable: string, { args, env }: Profile, vsix: string): Promise<void> {
  const cli = resolveCliPathFromVSCodeExecutablePath(executable);
  await promisify(execFile)(quote(cli), [...args, "--install-extension", vsix].map(quote), { env, shell });
}

async function open(executablePath: string, { args, env }: Profile, folder: string): Promise<EditorWindow> {
  const app = await _electron.launch({ executablePath, env, args: [folder, ...args, ...desktopFlags] });
  try {
    const page = await app.firstWindow();
    await page.setViewportSize(viewport);
    return { page, close: () => app.close() };
  } catch (error) {
    await app.close();
    throw error;
  }
}

async function runInHost(vscodeExecutablePath: string, { args, env }: Profile, run: HostRun): Promise<number> {
  // `runTests` lays these variables over this process's own.
  const unset = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
  try {
    return await runTests({
      vscodeExecutablePath,
      launchArgs: [quote(run.workspace), ...args, ...desktopFlags.map(quote)],
      extensionDevelopmentPath: quote(run.extension),
      extensionTestsPath: quote(run.testsModule),
      extensionTestsEnv: { ...unset, ...env },
    });
  } catch (error) {
    if (error instanceof TestRunFailedError) return error.code ?? 1;
    throw error;
  }
}
