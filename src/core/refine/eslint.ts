// ESLint is too large to bundle, so it is installed when it is first needed.
import { existsSync, mkdirSync, mkdtempSync, renameSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { Linter } from "eslint";
import { digest } from "../system/digest";
import { KanzakiError } from "../system/error";
import { homeFolder } from "../system/home";
import { removeTree } from "../system/remove-tree";
import { oneLine } from "../text/printable";

/** Pinned, so that scores can be compared between runs. */
const PACKAGES = ["eslint@10.17.0", "typescript@6.0.3", "typescript-eslint@8.79.0", "eslint-plugin-security@4.2.1"];

export const LINTED = /\.([jt]sx|[cm]?[jt]s)$/;

export type Lint = (path: string, text: string) => Linter.LintMessage[];

export async function provideEslint(env: NodeJS.ProcessEnv, signal: AbortSignal, onInstall: () => void): Promise<Lint> {
  const cache = env.XDG_CACHE_HOME || join(homeFolder(env), ".cache");
  const folder = join(cache, "kanzaki", `eslint-${digest(PACKAGES).slice(0, 8)}`);
  if (!existsSync(folder)) {
    onInstall();
    await install(folder, env, signal);
  }
  try {
    return load(folder);
  } catch {
    throw new KanzakiError("bad-input", `ESLint does not load from ${folder}. Delete that folder, and run again.`);
  }
}

/** Installs into a temporary folder and renames it, so that a killed run leaves no partial install. */
async function install(folder: string, env: NodeJS.ProcessEnv, signal: AbortSignal): Promise<void> {
  const { execa } = await import("execa");
  mkdirSync(dirname(folder), { recursive: true });
  const staging = mkdtempSync(`${folder}-partial-`);
  try {
    const flags = [
      "--ignore-scripts",
      "--no-audit",
      "--no-fund",
      "--prefer-offline",
      "--fetch-retries=1",
      "--loglevel=error",
    ];
    const options = { cwd: staging, env, extendEnv: false, cancelSignal: signal, reject: false };
    const { failed, stderr, code = "" } = await execa("npm", ["install", "--prefix=.", ...flags, ...PACKAGES], options);
    signal.throwIfAborted();
    if (failed) {
      const detail = oneLine(stderr).slice(0, 300) || code;
      throw new KanzakiError("bad-input", `npm could not install ESLint (${detail}). Check npm and its registry.`);
    }
    if (!existsSync(folder)) {
      renameSync(staging, folder);
    }
  } finally {
    removeTree(staging);
  }
}

/** The linter gets text only, so it loads none of the app's configuration. It also ignores `eslint-disable`. */
function load(folder: string): Lint {
  const installed = createRequire(join(folder, "index.js"));
  const eslint = installed("eslint") as { Linter: typeof Linter };
  const typescript = installed("typescript-eslint") as { configs: { strict: Linter.Config[] } };
  const security = installed("eslint-plugin-security") as { configs: { recommended: Linter.Config } };
  const config: Linter.Config[] = [
    ...typescript.configs.strict,
    security.configs.recommended,
    {
      files: ["**/*.{js,jsx,cjs,mjs,ts,tsx,cts,mts}"],
      rules: { "no-eval": "error", "no-new-func": "error", "no-empty": "warn" },
    },
  ];
  const linter = new eslint.Linter({ cwd: folder });
  return (filename, text) => linter.verify(text, config, { filename, allowInlineConfig: false });
}
