import assert from "node:assert/strict";
import { join } from "node:path";
import { run } from "./cli";
import type { Repo } from "./repo";

export const DIST = join(__dirname, "../../dist");

/** Runs the built command. */
export function runKizu(repo: Repo, args: string[], options?: Parameters<typeof run>[2]) {
  return run(repo, [process.execPath, join(DIST, "kizu.js"), ...args], options);
}

/** Its output, when it must succeed. */
export async function kizu(repo: Repo, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await runKizu(repo, args);
  assert.equal(code, 0, stderr);
  return stdout;
}
