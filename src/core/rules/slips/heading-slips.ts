// Headings that were meant to take some files, but that take every file.
import { t } from "@vscode/l10n";
import { groupBy } from "../../system/group-by";
import type { Repair } from "../editing/repair";
import { withAsciiSyntax } from "../markdown/ascii-syntax";
import { textStart } from "../markdown/blocks";
import { withoutTrailingComment } from "../markdown/lines";
import type { Heading } from "../parse/heading";
import type { ParsedRules } from "../parse/parse-rules";
import { globsOf } from "../rule";
import { globMeantBy, isExtension, isFolderName, takesSome, type Files } from "./meant-glob";
import { replacing, slipAt, type Piece, type Slip } from "./slip";

type BracketItem = ParsedRules["globs"][number];

/** `*.{js,ts}` and `app/(auth)/*` are one word each. */
const WORD = /(?:\{[\w.,/-]*\}|\(\w+\)(?=\/)|[\w*?!./@+\\-])+/g;
const WITH_WILDCARD = /\*\\?\.[\w{]|\/\\?\*|\*\//;
const OPENERS = " \t:-=[{<【「『〈《`\"'";
const ONLY_SEPARATORS = /^[\s,;|&`"'\]}>】」』〉》]*$/;
const LONGEST_HEADING = 1000;

export function findHeadingSlips(parsed: ParsedRules, files: Files): Slip[] {
  const { headings, lines, rules, problems } = parsed;
  const withRules = new Set(rules.map(({ heading }) => heading));
  const broken = new Set(problems.map(({ line }) => line));
  const itemsByLine = groupBy(parsed.globs, ({ line }) => line);
  let above: { level: number; heading: Heading; hasGlobs: boolean }[] = [];

  return headings.flatMap((heading, index) => {
    const level = levelOf(heading, lines);
    const hasGlobs = globsOf(heading, files.folder, files.paths).length > 0;
    above = above.filter((it) => it.level < level);
    const parent = above.findLast((it) => it.hasGlobs)?.heading;
    above.push({ level, heading, hasGlobs });

    const next = headings[index + 1];
    const governsRules = withRules.has(heading) || (next !== undefined && levelOf(next, lines) > level);
    if (hasGlobs || !governsRules || broken.has(heading.line) || heading.text.length > LONGEST_HEADING) {
      return [];
    }
    const text = textOf(heading, lines);
    const isNested = parent && withRules.has(heading) && !parent.bracket.includes("*");
    return (
      strayGlobs(text, files) ??
      unreadBracket(text, itemsByLine.get(heading.line) ?? [], files) ??
      (isNested ? notInherited(text, parent, itemsByLine.get(parent.line) ?? [], lines) : [])
    );
  });
}

function levelOf({ line }: Heading, lines: string[]): number {
  const marks = /^#+/.exec(withAsciiSyntax(lines[line - 1] ?? "").trimStart())?.[0];
  return marks?.length ?? (lines[line]?.includes("=") ? 1 : 2);
}

function textOf({ line, text }: Heading, lines: string[]): Piece {
  const source = lines[line - 1] ?? "";
  const start = textStart(withoutTrailingComment(source));
  return { line, source, start, end: start + text.length };
}

/** As in "Styles [*.css]" and "Tests *.test.ts". */
function strayGlobs(text: Piece, files: Files): Slip | undefined {
  const title = withAsciiSyntax(text.source.slice(text.start, text.end));
  const isGlob = (word: string) =>
    (WITH_WILDCARD.test(word) && !/^\*\*\w.*\*\*$|^\/\*+$|^\*+\/$/.test(word)) ||
    (/\w\/$/.test(word) && takesSome(word, files)) ||
    (isExtension(word) && !takesSome(word, files) && takesSome(`*${word}`, files));
  const inBracket = (at: number) => title.lastIndexOf("(", at) > title.lastIndexOf(")", at);
  const words = [...title.matchAll(WORD)].filter(({ 0: word, index }) => isGlob(word) && !inBracket(index));
  const [first, last] = [words[0], words.at(-1)];
  if (!first || !last) {
    return undefined;
  }

  const bracket = `(${words.map(([word]) => (isExtension(word) ? `*${word}` : word)).join(", ")})`;
  // Globs that end the heading move into the bracket. In a sentence, as in "How *.ts files look", they stay too.
  const endsIt = ONLY_SEPARATORS.test(title.slice(first.index).replace(WORD, (word) => (isGlob(word) ? "" : word)));
  let cut = endsIt ? first.index : title.length;
  while (endsIt && cut > 0 && OPENERS.includes(title.charAt(cut - 1))) {
    cut -= 1;
  }
  const fixed = `${text.source.slice(text.start, text.start + cut)} ${bracket}`.trim();
  const marked = { ...text, start: text.start + first.index, end: text.start + last.index + last[0].length };
  const message = t`Globs count only in round brackets, so this heading takes every file. Write ${fixed}.`;
  return slipAt(marked, "unread-glob", message, [replacing(text, t`Change to ${fixed}`, fixed), takeEveryFile(text)]);
}

/** As in "(.ts, .tsx)", "(scr/)" and "(docs)". "(OWASP)" and "(CI/CD)" are titles. */
function unreadBracket(text: Piece, items: BracketItem[], files: Files): Slip | undefined {
  const meant = items.map(({ glob }) => itemMeantBy(withAsciiSyntax(glob), files));
  const [first, last] = [items[0], items.at(-1)];
  if (!first || !last || meant.includes(undefined)) {
    return undefined;
  }
  const list = { ...text, start: first.column - 1, end: last.endColumn - 1 };
  const [typed, globs] = [text.source.slice(list.start, list.end), meant.join(", ")];
  const message = t`${typed} names no file, so it is part of the title and this heading takes every file. Write ${globs}.`;
  return slipAt(list, "unread-glob", message, [replacing(list, t`Change to ${globs}`, globs), takeEveryFile(text)]);
}

function itemMeantBy(item: string, files: Files): string | undefined {
  if (isExtension(item)) {
    return `*${item}`;
  }
  if (/^[a-z][\w-]*$/.test(item)) {
    const folder = isFolderName(item, files) ? `${item}/` : undefined;
    return folder ?? (takesSome(`*.${item}`, files) ? `*.${item}` : globMeantBy(`${item}/`, files));
  }
  if (/\s|:\/\//.test(item) || !/\/|\.[a-z]+$/.test(item)) {
    return undefined;
  }
  const isPath =
    item.endsWith("/") || /^\.\/|\/.*\.[a-z]+$/.test(item) || isFolderName(item.split("/")[0] || "/", files);
  // With a wildcard it is a glob even while its files are yet to come.
  const withWildcard = /\.[a-z]+$/.test(item) ? `**/${item.replace(/^\.?\//, "")}` : item.replace(/\/?$/, "/**");
  return globMeantBy(item, files) ?? (isPath ? withWildcard : undefined);
}

function notInherited(text: Piece, parent: Heading, items: BracketItem[], lines: string[]): Slip {
  const written = items.map(({ line, column, endColumn }) => lines[line - 1]?.slice(column - 1, endColumn - 1));
  const bracket = `(${written.join(", ")})`;
  const message = t`This heading takes every file: the globs on line ${parent.line} do not reach it. Add ${bracket}, or (*) for every file.`;
  return slipAt(text, "nested-heading", message, [appending(text, t`Add ${bracket}`, bracket), takeEveryFile(text)]);
}

function takeEveryFile(text: Piece): Repair {
  return appending(text, t`Add (*) to take every file`, "(*)");
}

function appending(text: Piece, title: string, bracket: string): Repair {
  return replacing({ ...text, start: text.end }, title, ` ${bracket}`);
}
