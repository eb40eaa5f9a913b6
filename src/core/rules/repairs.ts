import { t } from "@vscode/l10n";
import { findBlocks } from "./blocks";
import { fold } from "./fold";
import { formOf, linesOf, marginOf } from "./line";
import { emptyNotes } from "./notes";
import { outline } from "./outline";
import { parseRules } from "./parse";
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
export function repairsFor({ code, line, column, endColumn }: Problem, text: string): Repair[] {
  const lines = linesOf(text);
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
    const { hides = line, closer = "" } = findBlocks(lines).get(line - 1)?.unclosed ?? {};
    const next = lines.slice(0, hides).findLastIndex((text) => text.trim() !== "") + 2;
    return [{ title: t`Close the block above line ${hides + 1}`, line: next, endLine: next, lines: [before + closer] }];
  },
};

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
  const items = outline(lines, emptyNotes()).flatMap((section) => section.items);
  const index = items.findIndex((item) => item.line === line);
  const endLine = Math.min((items[index]?.lastLine ?? line) + 1, items[index + 1]?.line ?? Infinity);
  return { title, line, endLine, lines: [] };
}

/** For a rule whose text was written on the line below. */
function raiseDetail({ lines, line, before, marked }: Site): Repair[] {
  const below = lines[line] ?? "";
  const isItsText = formOf(below).kind === "text" && marginOf(below).length > before.length && /^\s*\p{L}/u.test(below);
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
