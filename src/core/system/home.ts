import { homedir } from "node:os";
import { join } from "node:path";

export function homeFolder(env: NodeJS.ProcessEnv): string {
  return env[process.platform === "win32" ? "USERPROFILE" : "HOME"] || homedir();
}

/** Where Kanzaki keeps what belongs to the user and to no project. */
export function ownFolder(env: NodeJS.ProcessEnv): string {
  return join(homeFolder(env), ".config", "kanzaki");
}
