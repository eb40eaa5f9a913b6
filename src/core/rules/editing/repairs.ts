import { t } from "@vscode/l10n";
import { splitEditorLines } from "../../text/lines";
import { isTooComplex } from "../glob-matcher";
import { withAsciiSyntax } from "../markdown/ascii-syntax";
import { gapFor, readBlocks, textStart } from "../markdown/blocks";
import { findCheckbox } from "../markdown/checkbox";
import { marginOf } from "../markdown/lines";
import { outline } from "../markdown/outline";
import { findUnclosed } from "../parse/hidden-rules";
import { parseRules } from "../parse/parse-rules";
import { BACKGROUND_MARK, type PlainList } from "../parse/plain-list";
import type { Problem, ProblemCode } from "../parse/problem";
import { tagNear } from "../parse/tag-names";
import {
  asPlainText,
  continuesSentence,
  patternMeantBy,
  tagMeantBy,
  takesPattern,
  withEscapedSlashes,
} from "../slips/meant-tag";
import type { Repair } from "./repair";
import type { Warning } from "./warnings";

/** A problem's line, split into the marked text and what stands before and after it. */
interface ProblemLine {
  lines: string[];
  line: number;
  before: string;
  marked: string;
  after: string;
}

/** The quick fixes for a problem in `text`, the most likely first. */
export function repairsFor(problem: Problem | Warning, text: string): Repair[] {
  if ("repairs" in problem) {
    return problem.repairs;
  }
  const lines = splitEditorLines(text);
  if (problem.code === "plain-list") {
    return plainListRepairs(problem, lines);
  }
  const { code, line, column, endColumn } = problem;
  const source = lines[line - 1] ?? "";
  const [before, marked] = [source.slice(0, column - 1), source.slice(column - 1, endColumn - 1)];
  return REPAIRS[code]({ lines, line, before, marked, after: source.slice(endColumn - 1) });
}

const REPAIRS: Record<ProblemCode, (at: ProblemLine) => Repair[]> = {
  "unbalanced-heading": (at) =>
    withAsciiSyntax(at.marked) === "("
      ? [rewrite(at, t`Close the bracket`, `${at.before}${at.marked}${at.after.trimEnd()}${closerOf(at.marked)}`)]
      : [...openBracket(at), replace(at, t`Remove the bracket`, "")],
  "empty-globs": (at) => [rewrite(at, t`Remove the empty bracket`, at.before.trimEnd() + at.after)],
  "empty-rule": (at) => [...raiseDetail(at), removeRule(at, t`Remove the empty rule`)],
  "missing-text": (at) => [...raiseDetail(at), removeRule(at, t`Remove the rule`)],
  "duplicate-rule": (at) => [removeRule(at, t`Remove the duplicate`)],
  "unknown-severity": (at) => {
    const meant = tagMeantBy(at.marked.slice(1));
    if (meant?.startsWith("@")) {
      return [...changeTag(at, meant), keepAsText(at)];
    }
    const severities = meant === "!warn" ? ["!warn", "!error"] : ["!error", "!warn"];
    const changes = severities.flatMap((name) => changeTag(at, name));
    return !meant && continuesSentence(at.after) ? [keepAsText(at), ...changes] : [...changes, keepAsText(at)];
  },
  "unknown-tag": (at) => {
    const written = withAsciiSyntax(at.marked);
    const changes = changeTag(at, tagNear(written) ?? "@forbid");
    // SwiftUI has @State, Sass has @warn, and Blade has @error.
    const isSubject = /^@(?:[A-Z]|warn$|error$)/.test(written) && continuesSentence(at.after);
    return isSubject ? [keepAsText(at), ...changes] : [...changes, keepAsText(at)];
  },
  "unclosed-state": (at) => {
    const globs = /^\s*[^\s,]*(\s*,\s*[^\s,]+)*/.exec(withAsciiSyntax(at.after))?.[0] ?? "";
    const [inside, rest] = [at.after.slice(0, globs.length), at.after.slice(globs.length)];
    return /[*./]/.test(globs)
      ? [rewrite(at, t`Close the bracket`, `${at.before}${at.marked}${inside}${closerOf(at.marked)}${rest}`)]
      : [rewrite(at, t`Remove the bracket`, `${at.before}@state ${at.after.trimStart()}`)];
  },
  "empty-state": (at) => [rewrite(at, t`Remove the empty bracket`, `${at.before}@state ${at.after.trimStart()}`)],
  "invalid-checkbox": (at) => {
    const rule = `${at.before}- [ ] ${at.after.trimStart()}`;
    // What stands before the checkbox may be an HTML tag or the end of a comment.
    const kept = /^.*[^\s>].*>/.exec(at.marked)?.[0];
    return [rewrite(at, t`Write the checkbox as "- [ ]"`, ...(kept ? [at.before + kept, rule] : [rule]))];
  },
  "invalid-glob": (at) => {
    if (isTooComplex(withAsciiSyntax(at.marked))) {
      return [replace(at, t`Change to ${"*"}`, "*")];
    }
    if (at.marked.split("{").length > at.marked.split("}").length) {
      return [replace(at, t`Close the brace`, `${at.marked}}`)];
    }
    const globs = at.marked
      .split(/\s+/)
      .filter((word) => /\*|[./]\w|^[A-Z]\w*file$/.test(withAsciiSyntax(word)) && !word.endsWith("."));
    return [
      replace(at, t`Change to ${globs.join(", ")}`, globs.join(", ")),
      replace(at, t`Keep it as one name with a space`, `\`${at.marked}\``),
    ];
  },
  "invalid-pattern": (at) => {
    const [, name = "", attempt] = /^(.\w+)\s*(?:\((.*?)\)?)?$/.exec(withAsciiSyntax(at.marked)) ?? [];
    if (attempt) {
      return [...respellPattern(at, name, attempt), removeTag(at)];
    }
    const changes = changeTag(at, name.toLowerCase());
    return changes.length > 0 ? changes : [keepAsText(at), removeTag(at)];
  },
  "conflicting-tags": (at) => [removeTag(at)],
  "unclosed-block": ({ lines, line, before }) => {
    const block = readBlocks(lines).find(({ start }) => start === line - 1);
    const { firstHidden: hides = line, closer = "" } = (block && findUnclosed(block, lines)) ?? {};
    const next = lines.slice(0, hides).findLastIndex((text) => text.trim() !== "") + 2;
    return [{ title: t`Close the block above line ${hides + 1}`, line: next, endLine: next, lines: [before + closer] }];
  },
};

function plainListRepairs({ line, itemLines }: PlainList, lines: string[]): Repair[] {
  const items = new Set(itemLines);
  const endLine = (itemLines.at(-1) ?? line) + 1;
  const asRules = lines
    .slice(line - 1, endLine - 1)
    .map((source, offset) => (items.has(line + offset) ? withCheckbox(source) : source));
  const mark = marginOf(lines[line - 1] ?? "") + BACKGROUND_MARK;
  return [
    { title: t`Make each item a rule`, line, endLine, lines: asRules },
    { title: t`Mark the list as background`, line, endLine: line, lines: [mark] },
  ];
}

/** The item keeps its own marker, unless that is no Markdown, as "•" is not. */
function withCheckbox(item: string): string {
  const [marker, text] = [item.slice(0, textStart(item)), item.slice(textStart(item))];
  return findCheckbox(`${marker}[ ]`) ? `${marker}[ ] ${text}` : `${marginOf(item)}- [ ] ${text}`;
}

function rewrite({ line }: ProblemLine, title: string, ...lines: string[]): Repair {
  return { title, line, endLine: line + 1, lines };
}

function replace(at: ProblemLine, title: string, text: string): Repair {
  return rewrite(at, title, at.before + text + at.after);
}

function closerOf(opening: string): string {
  return opening.endsWith("（") ? "）" : ")";
}

/** A tag that needs a pattern takes the one that follows it, however that is written. */
function changeTag(at: ProblemLine, name: string): Repair[] {
  if (!takesPattern(name)) {
    return [replace(at, t`Change to ${name}`, name)];
  }
  const pattern = patternMeantBy(at.after);
  const tag = name + (pattern?.bracket ?? "");
  return pattern ? [replace({ ...at, after: at.after.slice(pattern.length) }, t`Change to ${tag}`, tag)] : [];
}

function keepAsText(at: ProblemLine): Repair {
  return replace(at, t`Keep ${at.marked} as the rule's own text`, `\`${at.marked}\``);
}

function removeTag(at: ProblemLine): Repair {
  return rewrite(at, t`Remove the tag`, (at.before + at.after.trimStart()).trimEnd());
}

function openBracket(at: ProblemLine): Repair[] {
  const globsAt = at.before.search(/(?<=\s)\S*\*/);
  const [title, globs] = [at.before.slice(0, globsAt), at.before.slice(globsAt)];
  const canOpen = globsAt >= 0 && !at.before.includes("(");
  return canOpen ? [rewrite(at, t`Open the bracket`, `${title}(${globs}${at.marked}${at.after}`)] : [];
}

/** Removes its detail too, which would otherwise join the rule above. Rules nested under it stay. */
function removeRule({ lines, line }: ProblemLine, title: string): Repair {
  const entries = outline(lines, findCheckbox).flatMap((section) => section.entries);
  const end = entries.find(({ item }) => item.start === line - 1)?.end ?? line;
  return { title, line, endLine: end + 1, lines: gapFor(lines, line - 1, end) };
}

/** For a rule whose text was written on the line below. */
function raiseDetail({ lines, line, before, marked }: ProblemLine): Repair[] {
  const below = lines[line] ?? "";
  const isItsText = marginOf(below).length > before.length && /^\s*\p{L}/u.test(below);
  const joined = `${before}${marked} ${below.trim()}`;
  return isItsText ? [{ title: t`Move the text up to this line`, line, endLine: line + 2, lines: [joined] }] : [];
}

/** Offers what the user typed as a pattern, and as escaped plain text, where the result is valid. */
function respellPattern(at: ProblemLine, name: string, attempt: string): Repair[] {
  const [, body = attempt, flags = ""] =
    /^\/(.*)\/([a-z]*)$/.exec(attempt) ?? /^["'`/](.*?)["'`]?$/.exec(attempt) ?? [];
  const spell = (source: string) => `${name}(/${source}/${flags.includes("i") ? "i" : ""})`;
  const asPattern = spell(withEscapedSlashes(body));
  const asText = spell(asPlainText(body));
  // Lookaround and escapes show that a pattern was meant, and as plain text it would never match.
  const spellings = new Set(/\\|\(\?/.test(body) ? [asPattern] : [asPattern, asText]);
  return [...spellings]
    .filter((tag) => parseRules(`- [ ] ${tag} text`).problems.length === 0)
    .map((tag) => replace(at, t`Change to ${tag}`, tag));
}
