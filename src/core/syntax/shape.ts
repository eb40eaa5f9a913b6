// What can be told about source code in any language, from its words and its indentation.

/** Lines count from 1, and both ends belong to the range. */
export interface LineSpan {
  start: number;
  end: number;
}

/** Its range takes in the comments and decorators above it. */
export interface Declaration extends LineSpan {
  kind: "function" | "type" | "value" | "section";
  /** Empty when it has none. */
  name: string;
  /** Where the declaration itself starts. */
  line: number;
  /** Inside a function. */
  isLocal?: boolean;
}

/** Declarations are in the order of the file, each before those inside it. */
export interface Outline {
  declarations: Declaration[];
  imports: LineSpan[];
}

// What goes to git grep keeps to the syntax that Perl and POSIX share.
const SPACE = "[ \t]";
const NOT_WORD = "[^A-Za-z0-9_$]";
const KEYWORDS = `function class interface type enum struct trait union def defp fn func fun sub proc const let var val
  static module message service rpc record object macro_rules! define attr_reader attr_accessor table`;

/** Matches a line that may declare one of `names`, which is a pattern too. A call that opens a line also matches. */
export function declarationPattern(names: string): string {
  const keyword = `(^|${NOT_WORD})(${KEYWORDS.split(/\s+/).join("|")})[ \t*]+(\\([^)]*\\)${SPACE}*|mut |self\\.|:)?`;
  const typed = `^${SPACE}*([^ \t*&=(;"'/]+[ \t*&]+){0,6}([A-Za-z0-9_.]+(\\.|::))?["'#$]?`;
  const sign = `["']?[?!]?(${SPACE}*[(<:={;]|,?${SPACE}*$|${SPACE}+[^ \t]+${SPACE}*($|\`|//|=))`;
  return `${keyword}(${names})(${NOT_WORD}|$)|${typed}(${names})${sign}`;
}

const NAME = "[A-Za-z_$][\\w$]*";
const BY_KEYWORD = new RegExp(
  `\\b(?:${KEYWORDS.split(/\s+/).join("|")})[\\s*]+(?:\\([^)]*\\)\\s*|mut |self\\.|if not exists |:)?["\`]?(${NAME})`,
  "i",
);
/** As in `void name(…) {`, `string name = 1;` and `name: value`. */
const BY_SIGN = new RegExp(
  `^\\s*(?:[\\w<>[\\],?*&@.]+\\s+){0,6}[*&"'#$]?([A-Za-z_$][\\w$-]*)["']?[?!]?\\s*(?:\\(.*[{:(]\\s*$|:(?!:)|=(?![=>])|\\s\\[?\\]?\\*?[\\w.]+\\s*(?:\`.*)?$)`,
);
const NOT_DECLARING =
  /^\s*(\/\/|\/?\*|#\s|--|(if|else|for|while|switch|case|return|await|throw|new|import|from|use|package)\b)/;
const ABOVE = /^\s*(\/\/|\/\*|\*|#(?![a-z]+\b)|@\w|\[[A-Z].*\]\s*$|--)/;
const MOST_COMMENT_LINES = 30;

/** The name that a line seems to declare. */
export function declaredName(text: string): string | undefined {
  const start = text.slice(0, 300);
  return NOT_DECLARING.test(start) ? undefined : (BY_KEYWORD.exec(start) ?? BY_SIGN.exec(start))?.[1];
}

/** The first of the comments and decorators that stand directly above a line. */
export function withComments(lines: string[], line: number): number {
  let start = line;
  while (line - start < MOST_COMMENT_LINES && ABOVE.test(lines[start - 2] ?? "")) {
    start--;
  }
  return start;
}

/** A line that others are indented under opens a block, which counts as a function. */
export function outlineByShape(lines: string[]): Outline {
  const outline: Outline = { declarations: [], imports: [] };
  const open: { indent: number; declaration: Declaration }[] = [];

  lines.forEach((text, index) => {
    const [line, indent] = [index + 1, text.search(/\S/)];
    if (indent < 0) {
      return;
    }
    const closes = /^\s*([)\]}]|<\/|(end|fi|done|esac)\b)/.test(text);
    while (open.length > 0 && (open.at(-1)?.indent ?? 0) >= indent + Number(closes)) {
      open.pop();
    }
    for (const { declaration } of open) {
      Object.assign(declaration, { end: line, kind: "function" });
    }
    if (/^\s*(import|use|using|require|include|#include|source)\b/.test(text)) {
      outline.imports.push({ start: line, end: line });
    } else if (!closes) {
      const name = declaredName(text) ?? "";
      const declaration: Declaration = { kind: "value", name, start: withComments(lines, line), line, end: line };
      outline.declarations.push(declaration);
      open.push({ indent, declaration });
    }
  });
  return { ...outline, declarations: outline.declarations.filter(({ name, line, end }) => name !== "" || end > line) };
}
