import { KanzakiError } from "../system/error";
import type { Side } from "./diff";
import type { Repository } from "./repository";
import { runGitWithin } from "./run";

export interface Match {
  path: string;
  line: number;
  text: string;
}

const MAX_OUTPUT_BYTES = 30_000_000;
/** Their lines are long, and no person reads them. */
const NEVER_SEARCHED = ["*.min.js", "*.min.css", "*.map", "*.svg", "*.lock", "*-lock.json", "*-lock.yaml"];

/** Whether git grep only said that nothing matched, or complained of a file that it cannot read. */
export function isEmptySearch(error: unknown): boolean {
  return error instanceof KanzakiError && /^git: (exit code 1$|(warning|error): (?![^]*\nfatal: ))/.test(error.message);
}

/**
 * The lines of tracked text files that match any of `patterns`, from one process. Nothing when there are too many.
 * A pattern must mean the same to Perl and to POSIX: Perl's engine is many times faster, but not every git has it.
 */
export async function grepLines({ git }: Repository, side: Side, patterns: string[]): Promise<Match[] | undefined> {
  const where = typeof side === "object" ? [side.tree] : side === "index" ? ["--cached"] : [];
  const form = ["-z", "-n", "-I", "--no-color", "--no-column", "--full-name", "--no-recurse-submodules", "-f", "-"];
  const pathspecs = NEVER_SEARCHED.map((glob) => `:!${glob}`);
  const run = (engine: string) =>
    runGitWithin(git, ["grep", engine, ...form, ...where, "--", ...pathspecs], MAX_OUTPUT_BYTES, patterns.join("\n"));

  const output = await run("-P")
    .catch((error: unknown) => (/Perl|PCRE|pcre/.test(String(error)) ? run("-E") : Promise.reject(error as Error)))
    .catch((error: unknown) => (isEmptySearch(error) ? "" : Promise.reject(error as Error)));
  const prefix = typeof side === "object" ? side.tree.length + 1 : 0;
  return output === undefined
    ? undefined
    : Array.from(output.matchAll(/([^\0]+)\0(\d+)\0([^\n]*)\n/g), ([, path = "", line, text = ""]) => ({
        path: path.slice(prefix),
        line: Number(line),
        text,
      }));
}
