// Reads a rules file's rules as entries, and writes a guideline into it as a rule.
import { examplesIn, fenceOf, findCheckbox, outline, parseRules, type Example, type ParsedRule } from "../rules";
import { splitEditorLines } from "../text/lines";
import { occurrencesFrom } from "./complaints";
import {
  bracketOf,
  entryAt,
  findAgain,
  headingOf,
  itemOf,
  editList,
  missingComments,
  type MarkdownFile,
  type ListEntry,
} from "./edit-markdown";
import type { Guideline } from "./evolve";

export function ruleEntries({ path, text }: MarkdownFile): (ListEntry & { rule: ParsedRule })[] {
  const lines = splitEditorLines(text);
  const entries = outline(lines, findCheckbox).flatMap((section) => section.entries);
  const ends = new Map(entries.map(({ item, end }) => [item.start + 1, end]));
  return parseRules(text).rules.map((rule) => {
    const globs = rule.heading?.bracket ?? [];
    const heading = headingOf(rule.heading?.title ?? "", globs);
    const place = { start: rule.line - 1, end: ends.get(rule.line) ?? rule.line };
    return { ...entryAt(path, lines, { kind: "rule", text: rule.text, heading, globs, ...place }), rule };
  });
}

/** A replacement keeps the tags, comments, detail and the examples of what it replaces, so it is tested on those too. */
export function withRule(file: MarkdownFile, guideline: Guideline): string {
  const { text, detail, group, globs } = guideline;
  const entries = ruleEntries(file);
  const replaced = guideline.replaces.filter(({ path }) => path === file.path).map((it) => findAgain(it, entries));
  const rules = replaced.map(({ rule }) => rule);

  const old = rules.map((rule) => examplesIn(rule.detail));
  const paragraphs = [...new Set([...old.map(({ prose }) => prose), ...detail])].filter(Boolean).map(splitEditorLines);
  const examples = [...old.flatMap(({ examples }) => examples), ...guideline.examples, ...dismissedChanges(guideline)];
  const fences = new Map(examples.map(fenceOf).map((lines) => [lines.join("\n"), lines]));
  const below = [...paragraphs, ...fences.values()];
  const comments = missingComments(replaced, [text, ...below.flat()]);
  const lines = itemOf("-", ["[ ]", ...tagsOf(rules, guideline), text].join(" "), ...comments, ...below);

  const inPlaceOf = replaced.find((entry) => String(entry.globs) === String(globs));
  const removed = replaced.filter((entry) => entry !== inPlaceOf);
  return editList(file, ruleEntries, { lines, inPlaceOf, removed, heading: headingOf(group, globs) });
}

/** Backticks stop a Markdown formatter from rewriting the pattern. */
export function patternTag(name: "@forbid" | "@when", literal: string): string {
  return `${name}(${/^[^`]*[*_][^`]*$/.test(literal) ? `\`${literal}\`` : literal})`;
}

/** The model does not choose the severity: a new rule is an error, and a merged one is as strict as the strictest. */
function tagsOf(replaced: ParsedRule[], { pattern }: Guideline): string[] {
  const references = [...new Set(replaced.flatMap((rule) => rule.references ?? []))];
  const [only] = replaced.length === 1 ? replaced : [];
  return [
    replaced.length > 0 && replaced.every(({ severity }) => severity === "warn") && "!warn",
    replaced.some(({ scope }) => scope === "state") && `@state${references.length > 0 ? bracketOf(references) : ""}`,
    !pattern && only?.reach && `@${only.reach}`,
    only?.when && patternTag("@when", only.when.literal),
    pattern && patternTag("@forbid", pattern),
  ].filter((tag) => typeof tag === "string");
}

/** One line would be judged as a new file, so a dismissal whose change was not found makes no example. */
export function dismissedChanges({ answers }: Guideline): Example[] {
  return answers
    .flatMap((complaint) => occurrencesFrom("dismissal", complaint))
    .flatMap(({ path, change }): Example[] =>
      change ? [{ kind: "good", language: "diff", path, lines: change }] : [],
    );
}
