import { t } from "@vscode/l10n";
import { fold } from "./fold";
import { findBrackets, readGlobs, splitGlobs } from "./glob-list";
import { hasWildcard } from "./globs";
import { withoutTrailingComment } from "./line";
import type { LineNotes } from "./notes";

export interface Heading {
  line: number;
  /** The whole heading, for when its bracket turns out to hold no globs. */
  text: string;
  /** The heading without its bracket. */
  title: string;
  /** What the bracket holds. Without a wildcard, only the repository can tell whether these are globs. */
  bracket: string[];
}

/** Reads the heading that starts at offset `start` of a line. */
export function parseHeading(wholeLine: string, start: number, line: number, notes: LineNotes): Heading {
  const source = withoutTrailingComment(wholeLine).replace(/\s#+$/, "").trimEnd();
  const folded = fold(source);
  const text = source.slice(start);
  // "1) Basics" is numbering, not a mistake.
  const numbering = /^[\w.]{1,5}\)\s/.exec(folded.slice(start))?.[0] ?? "";
  const { pairs, unmatched } = findBrackets(folded, start + numbering.length);

  if (unmatched !== undefined) {
    const message = t`This bracket has no partner. Write the heading as "## Title (*.ts)".`;
    notes.problem("unbalanced-heading", unmatched, unmatched + 1, message);
    return { line, text, title: text, bracket: [] };
  }

  const wild = pairs.filter(({ open, close }) =>
    splitGlobs(source.slice(open + 1, close)).some(({ glob }) => hasWildcard(glob)),
  );
  const lists = wild.length > 0 ? wild : pairs.filter(({ close }) => close === source.length - 1);
  const bracket = lists.flatMap((pair) => readGlobs(source, pair, notes));
  if (lists[0] && bracket.length === 0) {
    const message = t`The bracket is empty. Put globs such as *.ts in it, or remove it.`;
    notes.problem("empty-globs", lists[0].open, lists[0].close + 1, message);
  }

  const title = lists.reduceRight(
    (rest, { open, close }) => rest.slice(0, open).trimEnd() + rest.slice(close + 1),
    source,
  );
  return { line, text, title: title.slice(start).trim(), bracket };
}
