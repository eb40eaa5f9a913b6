// Places where a new comment would change what another line does.
import type { LineIndex } from "../../text/lines";

/** Lines that work only at the very top. */
const HEADER = new RegExp(
  [
    String.raw`^#!(?!\[)`,
    String.raw`^\s*<(\?xml|!doctype)`,
    String.raw`^\W+(-\*-|vim?:|(en)?coding\s*[:=]|swift-tools-version|cloud-config|compdef|autoload|ps1)`,
    String.raw`^#(?! @kizu).*coding[:=]`,
    String.raw`^#\s*(syntax|escape|check)\s*=`,
    String.raw`^@charset`,
    String.raw`^--\s*liquibase`,
  ].join("|"),
  "i",
);

/** Tools such as Jest read their settings from a file's first comment. */
const PRAGMA_BLOCK = /^\s*\/\*(?:(?!\*\/)[^])*?@(jest-|vitest-|flow|jsx|format|prettier)[^]*?\*\//;

/** Comments that act on the line under them. */
const DIRECTIVE = new RegExp(
  String.raw`^\{?(\/[/*]|#|<!--|--)[\s*!]*(${[
    String.raw`@ts-(expect-error|ignore)`,
    String.raw`\$Flow[A-Z]`,
    String.raw`[\w@.-]*[\s:-]*(disable|ignore|skip|suppress)[\s_-]?(next|once)`,
    String.raw`[\w@.-]+([:-]\s?|\s)(ignore|disable|suppress|skip)(?![\w-])`,
    String.raw`(ignore|nolint|lint|renovate|language|checkov|go)[:=]`,
    String.raw`NOLINTNEXTLINE|nolint\b|noinspection\s|nosemgrep|#?nosec\b|shellcheck\s|hadolint\s|codeql\[|export\s\w+$`,
    String.raw`falls?[\s-]?thr(ough|u)`,
  ].join("|")})`,
  "i",
);

/** These also act on the next line when they follow code. */
const TRAILING_DIRECTIVE = /@ts-(expect-error|ignore)|(disable|ignore|nolint)-?next/i;

/** The first line that a scar may stand on. */
export function firstFreeLine(lines: LineIndex): number {
  // Python takes its encoding from the second line too, whatever comment is on the first.
  let line = /^#(?! @kizu).*coding[:=]/.test(lines.at(2)) ? 3 : 1;
  while (HEADER.test(lines.at(line))) {
    line++;
  }
  const start = lines.start(line);
  const pragmas = PRAGMA_BLOCK.exec(lines.text.slice(start, start + 4000));
  return pragmas ? lines.lineOf(start + pragmas[0].length) + 1 : line;
}

/** Whether the line above must stay right above this one. */
export function isBoundToLineAbove(lines: LineIndex, line: number, isComment: (offset: number) => boolean): boolean {
  const above = lines.at(line - 1);
  if (above.endsWith("\\") || [above, lines.at(line)].every((text) => /^\s*\/\/\//.test(text))) {
    return true;
  }

  // A directive may end a comment of several lines, or be spread over one.
  let first = line - 1;
  while (first > 1 && isComment(lines.start(first) - 1) && !/^\s*(\/[/*]|#|<!--|--)/.test(lines.at(first))) {
    first--;
  }
  const comment = lines.text.slice(lines.start(Math.max(first, 1)), lines.start(line)).trim();
  return DIRECTIVE.test(comment.slice(0, 400)) || TRAILING_DIRECTIVE.test(above);
}
