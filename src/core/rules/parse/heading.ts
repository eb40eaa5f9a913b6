import { t } from "@vscode/l10n";
import { textStart } from "../markdown/blocks";
import { withAsciiSyntax } from "../markdown/ascii-syntax";
import { findBrackets, readGlobs, splitGlobs } from "./glob-list";
import { hasWildcard } from "../globs";
import { withoutTrailingComment } from "../markdown/lines";
import type { LineRecorder } from "./locations";

export interface Heading {
  line: number;
  /** The whole heading. It names the group when the bracket holds no globs. */
  text: string;
  /** The heading without its bracket. */
  title: string;
  /** What the bracket holds. Without a wildcard, only the repository can tell whether these are globs. */
  bracket: string[];
}

/** As in "*.ts", "(docs/" and "(README.md". Without one, a lone bracket is punctuation, as in "Thanks :)". */
const GLOB_LIKE = /\*\.|\/\*|\([^\s()]*[./*][^()]*$/;

export function parseHeading(wholeLine: string, line: number, record: LineRecorder): Heading {
  const start = textStart(wholeLine);
  const source = withoutTrailingComment(wholeLine).replace(/\s#+$/, "").trimEnd();
  const ascii = withAsciiSyntax(source);
  const text = source.slice(start);
  // "1) Basics" is numbering, not a mistake.
  const numbering = /^[\w.]{1,5}\)\s/.exec(ascii.slice(start))?.[0] ?? "";
  const { pairs, unmatched } = findBrackets(ascii, start + numbering.length);

  if (unmatched !== undefined && GLOB_LIKE.test(ascii)) {
    const message = t`This bracket has no partner. Write the heading as "## Title (*.ts)".`;
    record.problem("unbalanced-heading", unmatched, unmatched + 1, message);
    return { line, text, title: text, bracket: [] };
  }

  const candidates = pairs.filter(({ open, close }) => !isProse(source.slice(0, open), ascii.slice(open + 1, close)));
  const wild = candidates.filter(({ open, close }) =>
    splitGlobs(source.slice(open + 1, close)).some(({ glob }) => hasWildcard(glob)),
  );
  const lists = wild.length > 0 ? wild : candidates.filter(({ close }) => close === source.length - 1);
  const bracket = lists.flatMap((pair) => readGlobs(source, pair, record));
  if (lists[0] && bracket.length === 0) {
    const message = t`The bracket is empty. Put globs such as *.ts in it, or remove it.`;
    record.problem("empty-globs", lists[0].open, lists[0].close + 1, message);
  }

  const title = lists.reduceRight(
    (rest, { open, close }) => rest.slice(0, open).trimEnd() + rest.slice(close + 1),
    source,
  );
  return { line, text, title: title.slice(start).trim(), bracket };
}

/** Whether a bracket plainly holds no globs, given the text before it and the text in it. */
function isProse(before: string, inside: string): boolean {
  const isLink = before.endsWith("]") && !inside.includes("*");
  // now(), COUNT(*), O(n*m)
  const isCall = /[\w`>]/.test(before.slice(-1)) && /^(\*|\w\*\w)?$/.test(inside);
  // (**required**), (*args), (char *), (see *Clean Code*)
  const hasStarsInWords =
    /^\*\*\p{L}.*\*\*$|(^|\s)\*\*?(kw)?args\b/u.test(inside) ||
    splitGlobs(inside).some(({ glob }) => glob.includes("*") && /\s/.test(glob));
  return isLink || isCall || (hasStarsInWords && !/[./`"']/.test(inside));
}
