import { KanzakiError } from "../system/error";
import type { Side } from "./diff";
import type { Repository } from "./repository";
import { runGitWithin } from "./run";

export interface Match {
  path: string;
  line: number;
  text: string;
}

/** Windows takes 32,000 characters for a whole command. */
const LONGEST_ARGUMENT = 20_000;
const MAX_OUTPUT_BYTES = 30_000_000;
/** Their lines are long, and no person reads them. */
const NEVER_SEARCHED = ["*.min.js", "*.min.css", "*.map", "*.svg", "*.lock", "*-lock.json", "*-lock.yaml"];

/** Whether git grep only said that nothing matched, or complained of a file that it cannot read. */
export function isEmptySearch(error: unknown): boolean {
  return error instanceof KanzakiError && /^git: (exit code 1$|(warning|error): (?![^]*\nfatal: ))/.test(error.message);
}

/** Its patterns must mean the same to Perl and to POSIX: Perl's engine is faster, but not every git has it. */
export interface Search {
  patterns: string[];
  /** A simple pattern that every matching line matches too. It spares most lines the others. */
  filter?: string;
  /** More output than this is too many lines. */
  maxBytes?: number;
}

/** The lines of tracked text files that match any of the patterns, from one process. Nothing when there are too many. */
export async function grepLines(
  { git }: Repository,
  side: Side,
  { patterns, filter, maxBytes = MAX_OUTPUT_BYTES }: Search,
): Promise<Match[] | undefined> {
  const where = typeof side === "object" ? [side.tree] : side === "index" ? ["--cached"] : [];
  const form = ["-z", "-n", "-I", "--no-color", "--no-column", "--full-name", "--no-recurse-submodules"];
  // Without the brackets, git searches the rest of a file again with every pattern after each match.
  const expression = [
    ...(filter && filter.length < LONGEST_ARGUMENT ? ["-e", filter, "--and"] : []),
    "(",
    "-f",
    "-",
    ")",
  ];
  const pathspecs = NEVER_SEARCHED.map((glob) => `:!${glob}`);
  const run = (engine: string) =>
    runGitWithin(
      git,
      ["grep", engine, ...form, ...expression, ...where, "--", ...pathspecs],
      maxBytes,
      patterns.join("\n"),
    );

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
