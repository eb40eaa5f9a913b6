import { execFile, type ExecFileException } from "node:child_process";
import { promisify } from "node:util";
import { hasErrno, KanzakiError } from "../../../core/system/error";
import { shellWord } from "../../../core/system/shell-word";
import { baselineAt, openRepositoryToWatch, type BaselineChoice } from "../../../core/watch";
import { ownCommand } from "../../own-command";
import { loadConfig } from "./config/load";
import { handOver } from "./handover";

type Env = NodeJS.ProcessEnv;

interface Splitter {
  name: string;
  isHere: (env: Env) => unknown;
  /** The command line that runs `command` in `folder`, in a new pane. */
  commandFor: (command: string[], folder: string, env: Env) => string[];
  advice?: string;
}

/** Its two values come as arguments, so they need no quoting for AppleScript. */
const GHOSTTY_SCRIPT = `on run argv
tell application "Ghostty"
set surface to new surface configuration
set command of surface to item 1 of argv
set initial working directory of surface to item 2 of argv
set caller to focused terminal of selected tab of front window
split caller direction right with configuration surface
focus caller
end tell
end run`;

/** Multiplexers come first: inside tmux in kitty, tmux should split. */
const SPLITTERS: Splitter[] = [
  {
    name: "tmux",
    isHere: (env) => env.TMUX,
    commandFor: (command, folder, { TMUX_PANE }) =>
      // Tmux expands "#" in a folder, and takes a final ";" for the end of its own command.
      [
        "tmux",
        "split-window",
        "-h",
        "-d",
        ...(TMUX_PANE ? ["-t", TMUX_PANE] : []),
        "-c",
        folder.replaceAll("#", "##"),
        "--",
        ...command,
      ].map((word) => word.replace(/;$/, "\\;")),
  },
  {
    name: "zellij",
    isHere: (env) => env.ZELLIJ,
    commandFor: (command, folder) => [
      "zellij",
      "run",
      "--direction",
      "right",
      "--close-on-exit",
      "--name",
      "kizu",
      "--cwd",
      folder,
      "--",
      ...command,
    ],
  },
  {
    name: "kitty",
    isHere: (env) => env.KITTY_LISTEN_ON ?? env.KITTY_WINDOW_ID,
    commandFor: (command, folder) => [
      "kitty",
      "@",
      "launch",
      "--type=window",
      "--location=vsplit",
      "--keep-focus",
      "--title=kizu",
      `--cwd=${folder}`,
      ...command,
    ],
    advice: "Set allow_remote_control and listen_on in kitty.conf, and start kitty again.",
  },
  {
    name: "Ghostty",
    isHere: (env) => env.TERM_PROGRAM === "ghostty" && process.platform === "darwin",
    commandFor: (command, folder) => ["osascript", "-e", GHOSTTY_SCRIPT, command.map(shellWord).join(" "), folder],
    advice: "It needs Ghostty 1.3, and permission to control it under Privacy & Security, Automation.",
  },
];

const DEADLINE_MS = 30_000;

export async function attach({ resume, base }: BaselineChoice): Promise<void> {
  const { env } = process;
  // Errors are found here, because a new pane would close before its message could be read.
  await Promise.all([loadConfig(env), openRepositoryToWatch(process.cwd()).then((it) => baselineAt(it, base))]);

  const splitter = SPLITTERS.find(({ isHere }) => isHere(env));
  if (!splitter) {
    throw new KanzakiError(
      "bad-input",
      "--attach needs tmux, zellij, kitty, or Ghostty on macOS, and this terminal is none of them. Open a split or a second window yourself and run kizu there, or start tmux and try again.",
    );
  }

  const command = [...ownCommand("kizu"), ...(resume ? ["--resume"] : []), ...(base ? [`--base=${base}`] : [])];
  await handOver(env, (prefix) => split(splitter, [...prefix, ...command]));
  process.stdout.write(`Opened kizu in a ${splitter.name} split.\n`);
}

async function split({ name, commandFor, advice }: Splitter, command: string[]): Promise<void> {
  const [program = "", ...args] = commandFor(command, process.cwd(), process.env);
  try {
    await promisify(execFile)(program, args, { timeout: DEADLINE_MS });
  } catch (error) {
    const { stderr = "", killed } = error as ExecFileException;
    const cause = hasErrno(error, "ENOENT") ? `${program} is not on the PATH.` : killed ? "it did not answer." : stderr;
    const next = advice ?? "Open one yourself, and run kizu there.";
    throw new KanzakiError("bad-input", `${name} did not open a split: ${cause.trim()}\n${next}`);
  }
}
