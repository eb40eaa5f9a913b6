import { t } from "@vscode/l10n";
import { gapFor, readBlocks, textStart } from "./blocks";
import { findCheckbox } from "./checkbox";
import { fold } from "./fold";
import { findUnclosed } from "./hidden-rules";
import { linesOf, marginOf } from "./line";
import { outline } from "./outline";
import { parseRules } from "./parse";
import { BACKGROUND_MARK, type PlainList } from "./plain-list";
import type { Problem, ProblemCode } from "./problem";
import { tagNear } from "./vocabulary";

/** Replaces the lines from `line` up to, but without, `endLine`. Both count from 1. */
export interface Repair {
  title: string;
  line: number;
  endLine: number;
  lines: string[];
}

/** A problem's line, cut at the problem's two ends. */
interface Site {
  lines: string[];
  line: number;
  before: string;
  marked: string;
  after: string;
}

/** The ways to be rid of a problem in `text`, the likeliest first. */
export function repairsFor(problem: Problem | PlainList, text: string): Repair[] {
  const lines = linesOf(text);
  if (problem.code === "plain-list") {
    return plainListRepairs(problem, lines);
  }
  const { code, line, column, endColumn } = problem;
  const source = lines[line - 1] ?? "";
  const [before, marked] = [source.slice(0, column - 1), source.slice(column - 1, endColumn - 1)];
  return REPAIRS[code]({ lines, line, before, marked, after: source.slice(endColumn - 1) });
}

const REPAIRS: Record<ProblemCode, (site: Site) => Repair[]> = {
  "unbalanced-heading": (site) =>
    fold(site.marked) === "("
      ? [
          rewrite(
            site,
            t`Close the bracket`,
            `${site.before}${site.marked}${site.after.trimEnd()}${closerOf(site.marked)}`,
          ),
        ]
      : [...openBracket(site), replace(site, t`Remove the bracket`, "")],
  "empty-globs": (site) => [rewrite(site, t`Remove the empty bracket`, site.before.trimEnd() + site.after)],
  "empty-rule": (site) => [...raiseDetail(site), removeRule(site, t`Remove the empty rule`)],
  "missing-text": (site) => [...raiseDetail(site), removeRule(site, t`Remove the rule`)],
  "duplicate-rule": (site) => [removeRule(site, t`Remove the duplicate`)],
  "unknown-severity": (site) => {
    const isMild = tagNear(fold(site.marked)) === "!warn" || /^!(w|info|note|nit|minor|low)/i.test(fold(site.marked));
    const severities = isMild ? ["!warn", "!error"] : ["!error", "!warn"];
    return [...severities.map((name) => replace(site, t`Change to ${name}`, name)), keepAsText(site)];
  },
  "unknown-tag": (site) => {
    const name = tagNear(fold(site.marked)) ?? "@forbid";
    const needsPattern = (name === "@forbid" || name === "@when") && !fold(site.after).startsWith("(");
    return [...(needsPattern ? [] : [replace(site, t`Change to ${name}`, name)]), keepAsText(site)];
  },
  "unclosed-state": (site) => {
    const globs = /^\s*[^\s,]*(\s*,\s*[^\s,]+)*/.exec(fold(site.after))?.[0] ?? "";
    const [inside, rest] = [site.after.slice(0, globs.length), site.after.slice(globs.length)];
    return /[*./]/.test(globs)
      ? [rewrite(site, t`Close the bracket`, `${site.before}${site.marked}${inside}${closerOf(site.marked)}${rest}`)]
      : [rewrite(site, t`Remove the bracket`, `${site.before}@state ${site.after.trimStart()}`)];
  },
  "empty-state": (site) => [
    rewrite(site, t`Remove the empty bracket`, `${site.before}@state ${site.after.trimStart()}`),
  ],
  "invalid-checkbox": (site) => {
    const rule = `${site.before}- [ ] ${site.after.trimStart()}`;
    // What stands before the checkbox may be an HTML tag or the end of a comment.
    const kept = /^.*[^\s>].*>/.exec(site.marked)?.[0];
    return [rewrite(site, t`Write the checkbox as "- [ ]"`, ...(kept ? [site.before + kept, rule] : [rule]))];
  },
  "invalid-glob": (site) => {
    if (site.marked.split("{").length > site.marked.split("}").length) {
      return [replace(site, t`Close the brace`, `${site.marked}}`)];
    }
    const globs = site.marked
      .split(/\s+/)
      .filter((word) => /\*|[./]\w|^[A-Z]\w*file$/.test(fold(word)) && !word.endsWith("."));
    return [
      replace(site, t`Change to ${globs.join(", ")}`, globs.join(", ")),
      replace(site, t`Keep it as one name with a space`, `\`${site.marked}\``),
    ];
  },
  "invalid-pattern": (site) => {
    const [, name = "", attempt] = /^(.\w+)\s*(?:\((.*?)\)?)?$/.exec(fold(site.marked)) ?? [];
    return attempt ? [...respellPattern(site, name, attempt), removeTag(site)] : [removeTag(site), keepAsText(site)];
  },
  "conflicting-tags": (site) => [removeTag(site)],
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

function rewrite({ line }: Site, title: string, ...lines: string[]): Repair {
  return { title, line, endLine: line + 1, lines };
}

function replace(site: Site, title: string, text: string): Repair {
  return rewrite(site, title, site.before + text + site.after);
}

function closerOf(opening: string): string {
  return opening.endsWith("（") ? "）" : ")";
}

function keepAsText(site: Site): Repair {
  return replace(site, t`Keep ${site.marked} as the rule's own text`, `\`${site.marked}\``);
}

function removeTag(site: Site): Repair {
  return rewrite(site, t`Remove the tag`, (site.before + site.after.trimStart()).trimEnd());
}

function openBracket(site: Site): Repair[] {
  const globsAt = site.before.search(/(?<=\s)\S*\*/);
  const [title, globs] = [site.before.slice(0, globsAt), site.before.slice(globsAt)];
  const canOpen = globsAt >= 0 && !site.before.includes("(");
  return canOpen ? [rewrite(site, t`Open the bracket`, `${title}(${globs}${site.marked}${site.after}`)] : [];
}

/** With its detail, which would otherwise pass to the rule above. Rules nested under it stay. */
function removeRule({ lines, line }: Site, title: string): Repair {
  const entries = outline(lines, findCheckbox).flatMap((section) => section.entries);
  const end = entries.find(({ item }) => item.start === line - 1)?.end ?? line;
  return { title, line, endLine: end + 1, lines: gapFor(lines, line - 1, end) };
}

/** For a rule whose text was written on the line below. */
function raiseDetail({ lines, line, before, marked }: Site): Repair[] {
  const below = lines[line] ?? "";
  const isItsText = marginOf(below).length > before.length && /^\s*\p{L}/u.test(below);
  const joined = `${before}${marked} ${below.trim()}`;
  return isItsText ? [{ title: t`Move the text up to this line`, line, endLine: line + 2, lines: [joined] }] : [];
}

/** Those spellings of the attempt that are valid: as a pattern, and as plain text. */
function respellPattern(site: Site, name: string, attempt: string): Repair[] {
  const [, body = attempt, flags = ""] =
    /^\/(.*)\/([a-z]*)$/.exec(attempt) ?? /^["'`/](.*?)["'`]?$/.exec(attempt) ?? [];
  const spell = (source: string) => `${name}(/${source}/${flags.includes("i") ? "i" : ""})`;
  const asPattern = spell(body.replace(/\\.|\//g, (part) => (part === "/" ? "\\/" : part)));
  const asText = spell(body.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  // Lookaround and escapes show that a pattern was meant, and as plain text it would never match.
  const spellings = new Set(/\\|\(\?/.test(body) ? [asPattern] : [asPattern, asText]);
  return [...spellings]
    .filter((tag) => parseRules(`- [ ] ${tag} text`).problems.length === 0)
    .map((tag) => replace(site, t`Change to ${tag}`, tag));
}
