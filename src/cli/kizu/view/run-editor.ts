import { spawn } from "node:child_process";
import { once } from "node:events";
import { KanzakiError } from "../../../core/system/error";

/** The editors that do not take `+line file`. */
const ARGUMENTS: [RegExp, string][] = [
  [/^(code|code-insiders|codium|cursor|windsurf)$/, "--goto {file}:{line}"],
  [/^(subl|zed|hx|helix)$/, "{file}:{line}"],
  [/^notepad$/, "{file}"],
];

/** A line for the shell. The file's name is in a variable, so that nothing in it can be taken for a command. */
export function editorCommand(configured: string | undefined, line: number, env: NodeJS.ProcessEnv): string {
  const isWindows = process.platform === "win32";
  const editor = configured ?? (env.VISUAL || env.EDITOR || (isWindows ? "notepad" : "vi"));
  const program = (/^"[^"]*|^'[^']*|^\S*/.exec(editor.trim())?.[0] ?? "").replace(/^.*["'\\/]|\.(exe|cmd)$/gi, "");
  const usual = ARGUMENTS.find(([names]) => names.test(program))?.[1] ?? "+{line} {file}";
  return (editor.includes("{file}") ? editor : `${editor} ${editor.includes("{line}") ? "{file}" : usual}`)
    .replace(/(["'])([^\s"']*\{file\}[^\s"']*)\1/g, "$2")
    .replaceAll("{line}", String(line))
    .replaceAll("{file}", () => (isWindows ? '"%KIZU_FILE%"' : '"$KIZU_FILE"'));
}

export async function runEditor(configured: string | undefined, file: string, line: number): Promise<void> {
  const command = editorCommand(configured, line, process.env);
  // Otherwise cmd on Windows would prefer a notepad.bat in the repository.
  const env = { ...process.env, KIZU_FILE: file, NoDefaultCurrentDirectoryInExePath: "1" };
  const child = spawn(command, { shell: true, stdio: "inherit", env });
  const [code] = (await once(child, "exit")) as [number | null];
  if (code) {
    const cause = code === 127 ? "was not found" : `ended with code ${code}`;
    throw new KanzakiError("bad-input", `The editor ${cause}. Check $EDITOR, or editor in config.toml: ${command}`);
  }
}
