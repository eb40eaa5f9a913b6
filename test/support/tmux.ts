import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { eventually } from "../editor/support/eventually";
import { DIST } from "./kizu";
import { provideProgram } from "./provide-program";
import { tempFolder, type Repo } from "./repo";

export const KIZU = [process.execPath, join(DIST, "kizu.js")];

/** Has Node run `code` before the program. */
export function preloading(code: string): string[] {
  const path = join(tempFolder(), "preload.js");
  writeFileSync(path, code);
  return [KIZU[0], "--require", path, KIZU[1]];
}

export interface TmuxOptions {
  size?: [columns: number, rows: number];
  env?: Record<string, string>;
  /** What runs in the pane. */
  command?: string[];
  /** Lines of tmux.conf. */
  settings?: string[];
}

/** Reads panes by way of one small shell. A fork of the test runner for each look would starve the program. */
function openCamera(program: string, socket: string) {
  const end = "-- the end of the screen --";
  const script = `while read -r pane; do "$0" -u -S "$1" capture-pane -p -t "$pane" 2>&1; echo "${end}"; done`;
  const shell = spawn("sh", ["-c", script, program, socket], { stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface(shell.stdout)[Symbol.asyncIterator]();

  async function capture(pane: string): Promise<string> {
    shell.stdin.write(`${pane}\n`);
    let screen = "";
    for (let line; !(line = await lines.next()).done && line.value !== end;) screen += `${line.value}\n`;
    return screen;
  }
  return { capture, close: () => shell.stdin.end() };
}

/** A tmux server of its own, with one pane in a repository. */
export class Tmux {
  readonly socket = join(tempFolder(), "socket");
  /** The pane that is read and typed into. */
  pane = "%0";
  private readonly env: NodeJS.ProcessEnv;
  private camera: ReturnType<typeof openCamera> | undefined;

  constructor(
    private readonly program: string,
    repo: Repo,
    { size = [110, 30], env, command = KIZU, settings = [] }: TmuxOptions = {},
  ) {
    const PATH = [repo.env.PATH, dirname(program)].join(delimiter);
    this.env = { ...repo.env, PATH, LANG: "C.UTF-8", SHELL: "/bin/sh", COLORTERM: "truecolor", ...env };
    const config = join(dirname(this.socket), "tmux.conf");
    const own = ["set -g status off", "set -g default-terminal screen-256color", "set -s exit-empty off"];
    writeFileSync(config, [...own, ...settings, ""].join("\n"));
    const [x, y] = size.map(String);
    this.run("-f", config, "new-session", "-d", "-x", x, "-y", y, "-c", repo.root, ...command);
  }

  run(...args: string[]): string {
    return execFileSync(this.program, ["-u", "-S", this.socket, ...args], { env: this.env, encoding: "utf8" });
  }

  /** By tmux's names, such as "j", "Enter" or "C-c". */
  press(...keys: string[]): void {
    this.run("send-keys", "-t", this.pane, ...keys);
  }

  type(text: string): void {
    this.press("-l", "--", text);
  }

  screen(...flags: string[]): string {
    return this.run("capture-pane", "-p", "-t", this.pane, ...flags);
  }

  /** One of tmux's variables, such as "alternate_on". */
  variable(name: string): string {
    return this.run("display-message", "-p", "-t", this.pane, `#{${name}}`).trim();
  }

  /** Waits for a screen that matches them all, and returns it. */
  shows(...patterns: RegExp[]): Promise<string> {
    return eventually(async () => {
      const screen = await (this.camera ??= openCamera(this.program, this.socket)).capture(this.pane);
      patterns.forEach((pattern) => assert.ok(pattern.test(screen), `No ${pattern} in:\n${screen}`));
      return screen;
    });
  }

  lacks(pattern: RegExp): Promise<void> {
    return eventually(() => assert.doesNotMatch(this.screen(), pattern));
  }

  stop(): void {
    this.camera?.close();
    this.run("kill-server");
  }
}

/** For the enclosing `describe`: starts servers that end with their test. Without tmux, its tests are skipped. */
export function useTmux(): (repo: Repo, options?: TmuxOptions) => Tmux {
  let program: string | undefined;
  const servers: Tmux[] = [];
  before(async function () {
    this.timeout(300_000);
    if (!(program = await provideProgram("tmux"))) this.skip();
  });
  afterEach(() => servers.splice(0).forEach((server) => server.stop()));
  return (repo, options) => servers[servers.push(new Tmux(program!, repo, options)) - 1];
}
