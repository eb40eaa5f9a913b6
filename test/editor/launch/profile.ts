import { cpSync, mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export interface ProfileOptions {
  /** Added to an environment that has an empty home folder and no keys. */
  env?: NodeJS.ProcessEnv;
  settings?: Record<string, unknown>;
  /** Turns workspace trust on, so that the folder opens in Restricted Mode. */
  restricted?: boolean;
  /** The display language, such as "ja". Extensions follow it; VS Code's own text stays English. */
  language?: string;
}

/** Everything that one editor reads and writes, in a temp folder of its own. */
export interface Profile {
  root: string;
  data: string;
  extensions: string;
  env: Record<string, string>;
  /** Flags that code-server and desktop VS Code both take. */
  args: string[];
}

const offlineSettings = {
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "workbench.enableExperiments": false,
  "workbench.settings.enableNaturalLanguageSearch": false,
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  "typescript.disableAutomaticTypeAcquisition": true,
};

/** Nothing opens unasked, and every dialog is drawn in the page, where a test can reach it. */
const quietSettings = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "security.workspace.trust.startupPrompt": "never",
  "remote.autoForwardPorts": false,
  "files.simpleDialog.enable": true,
  "window.dialogStyle": "custom",
  "window.menuStyle": "custom",
  "window.titleBarStyle": "custom",
  // As on the desktop. A served editor would save a test's unsaved edit after a second.
  "files.autoSave": "off",
};

/** No test needs these, and they cost much of a small machine's time. */
const leanSettings = {
  "workbench.reduceMotion": "on",
  "editor.cursorBlinking": "solid",
  "editor.minimap.enabled": false,
  "terminal.integrated.gpuAcceleration": "off",
  "typescript.tsserver.useSyntaxServer": "always",
};

const inheritedVariables =
  /^(PATH|PATHEXT|LANG|DISPLAY|XAUTHORITY|WAYLAND_DISPLAY|XDG_RUNTIME_DIR|SystemRoot|SystemDrive|windir|ComSpec)$/i;

export function createProfile({ env, settings, restricted, language }: ProfileOptions): Profile {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "editor-")));
  const data = join(root, "data");
  const extensions = join(root, "extensions");

  // A server reads settings of machine scope from the second file.
  for (const scope of ["User", "Machine"]) {
    writeJson(join(data, scope, "settings.json"), {
      ...offlineSettings,
      ...quietSettings,
      ...leanSettings,
      ...settings,
    });
  }

  const args = [`--user-data-dir=${data}`, `--extensions-dir=${extensions}`];
  if (!restricted) args.push("--disable-workspace-trust");
  if (language) args.push(`--locale=${language}`);
  return { root, data, extensions, args, env: { ...privateEnvironment(root), ...env } as Profile["env"] };
}

/** VS Code takes in what it finds in its extensions folder only once, so call this before it runs at all. */
export function addFixtureExtension({ extensions }: Profile, name: string): void {
  cpSync(join(__dirname, "../fixtures", name), join(extensions, name), { recursive: true });
}

/** VS Code accepts a display language only when it has a pack for it. An empty one is enough. */
export function addLanguagePack({ data }: Profile, language: string): void {
  const translations = join(data, "translations.json");
  const extensions = [{ extensionIdentifier: { id: "fixture.language-pack" }, version: "1.0.0" }];
  writeJson(translations, { contents: {} });
  writeJson(join(data, "languagepacks.json"), {
    [language]: { hash: "empty", label: language, extensions, translations: { vscode: translations } },
  });
}

function privateEnvironment(root: string): NodeJS.ProcessEnv {
  const home = join(root, "home");
  const temp = join(root, "tmp");
  mkdirSync(home);
  mkdirSync(temp);

  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => inheritedVariables.test(name))),
    HOME: home,
    USERPROFILE: home,
    TMPDIR: temp,
    TEMP: temp,
    XDG_DATA_HOME: join(root, "xdg"),
    // Each editor would otherwise compile its server and its extension host anew.
    NODE_COMPILE_CACHE: join(tmpdir(), "editor-compile-cache"),
    // Or the editor adds the variables of a login shell.
    VSCODE_CLI: "1",
  };
}

function writeJson(path: string, value: unknown): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(value));
}
