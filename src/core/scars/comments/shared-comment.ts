// A scar may share a comment with something else, as in `import os  # @kizu[ask]: why  # noqa: F401`.

/** What is needed to tell where a scar's text ends inside its comment. */
export interface CommentContext {
  /** Such as `#` or `/*`. */
  opener: string;
  isBesideCode: boolean;
}

/** How the comments that tools read begin. */
const DIRECTIVE = `(?:${[
  String.raw`@kizu\[|@ts-|@formatter:|\$Flow[A-Z]|codeql\[|lgtm\s*\[|:nocov:|:nodoc:|NO[A-Z]{3}|TODO|FIXME|[A-Z]+_EXCL_`,
  String.raw`#?no(?:qa|lint|sec|semgrep|inspection|cov|sonar)|pragma\b|shellcheck\s|hadolint\s|yamllint\s`,
  String.raw`(?:type|pyright|mypy|pylint|ruff|flake8|fmt|isort|ignore|lint|go|luacheck|phpcs|checkov|renovate|sqlfluff):`,
  String.raw`[a-zA-Z@][\w@.-]*[:-]\s?(?:disable|enable|ignore|skip|suppress|allow|todo|off\b)`,
  String.raw`(?:istanbul|[cv]8|ReSharper|clang-format)\s`,
].join("|")})`;
const ANY_OPENER = String.raw`(?:#+|\/\/+|\/\*+|--+|;+|%+)`;

/** A pattern for a second opener of the same kind, as in `# one  # two`. It matches nothing for a block comment. */
function repeatedOpener(opener: string): string {
  return /^(#+|\/\/+|--+|;+|%+)$/.test(opener) ? `${opener.slice(0, /^[/-]/.test(opener) ? 2 : 1)}+` : "(?!)";
}

/**
 * Where another comment starts in the text after a marker. `#12`, `C#` and a URL start none. `standsAlone` is false if
 * that comment needs the scar's opener, as `#nosec` does in a `//` comment.
 */
export function nextCommentIn(text: string, { opener, isBesideCode }: CommentContext) {
  const repeated = repeatedOpener(opener);
  const standalone = [
    String.raw`(?<=\s)${repeated}\s*${DIRECTIVE}|(?<=\w)${repeated}\s+${DIRECTIVE}`,
    String.raw`(?<=${isBesideCode ? "\\s" : "\\s\\s|\\t"})${repeated}\s+[^\s\d]`,
    ...(/^(\/\/|--)/.test(opener) ? [String.raw`(?<=\s)\/\*\s*(?:${DIRECTIVE}|\s).*\*\/$`] : []),
  ];
  const dependent = [
    String.raw`(?<=\s)${ANY_OPENER}\s*${DIRECTIVE}`,
    // In a comment of several lines: a line with a tag or a directive, and the next paragraph.
    String.raw`(?=[^\s*])(?<=\n[ \t*]*)(?:@\w|${DIRECTIVE})|(?=[^\s*])(?<=\n[ \t*]*\r?\n[ \t*]*)`,
  ];
  const match = new RegExp(`(${standalone.join("|")})|${dependent.join("|")}`).exec(text);
  return match ? { index: match.index, standsAlone: match[1] !== undefined } : undefined;
}

/** Where the scar's own opener starts in a comment that began with something else, such as `# noqa  # `. */
export function lastOpenerIn(lead: string, { opener, isBesideCode }: CommentContext): number | undefined {
  // On a line of its own, any other comment is prose that mentions a scar.
  const isShared = isBesideCode || new RegExp(String.raw`^${ANY_OPENER}\s*${DIRECTIVE}`).test(lead);
  return isShared ? new RegExp(String.raw`(?<=\s)${repeatedOpener(opener)}\s*$`).exec(lead)?.index : undefined;
}

const ESCAPED = new RegExp(String.raw`\\(?=${ANY_OPENER}(?:\s|${DIRECTIVE}))`, "g");

/** Puts a backslash before each opener that would end a scar's own words: `drop the \# noqa`. */
export function escapeOpeners(text: string, context: CommentContext): string {
  let escaped = ` ${text}`;
  for (let next; (next = nextCommentIn(escaped, context));) {
    escaped = `${escaped.slice(0, next.index)}\\${escaped.slice(next.index)}`;
  }
  return escaped.slice(1);
}

export function unescapeOpeners(text: string): string {
  return text.replace(ESCAPED, "");
}
