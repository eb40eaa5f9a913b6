import { spawn } from "node:child_process";
import { homedir } from "node:os";

const OPENERS: Partial<Record<NodeJS.Platform, [string, ...string[]]>> = {
  darwin: ["open"],
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};

/** The address is printed too, so a machine with no browser needs no error. */
export function openBrowser(url: string): void {
  process.stderr.write(`Sign in with your browser. If it does not open, go to:\n\n${url}\n\n`);
  const [program, ...args] = process.env.BROWSER ? [process.env.BROWSER] : (OPENERS[process.platform] ?? ["xdg-open"]);
  // Windows looks for a program in the current folder first, and that may be a repository.
  spawn(program, [...args, url], { cwd: homedir(), stdio: "ignore", detached: true })
    .on("error", () => undefined)
    .unref();
}
