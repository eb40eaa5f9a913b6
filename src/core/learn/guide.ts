// A guide is what an agent reads before it works: CLAUDE.md or AGENTS.md. Its list items are its guidelines.
import { findBlocks } from "../rules/blocks";
import { fenceOf } from "../rules/examples";
import { formOf, indentOf, linesOf } from "../rules/line";
import { reportsFrom, type Complaint } from "./complaints";
import { entryAt, headingOf, itemOf, revise, type Document, type Entry } from "./document";
import type { Guideline } from "./evolve";

const BULLET = /^ ?(?:[-*+]|\d+[.)])\s+(?=\S)/;

export function guideEntries({ path, text }: Document): Entry[] {
  const lines = linesOf(text);
  const blocks = findBlocks(lines);
  const items: Parameters<typeof entryAt>[2][] = [];
  let heading = "";
  let open: (typeof items)[number] | undefined;

  for (let start = 0, end; start < lines.length; start = end) {
    const line = lines[start] ?? "";
    const form = formOf(line);
    end = blocks.get(start)?.end ?? start + 1;
    const isWrapped = open?.end === start && form.kind === "text" && !blocks.has(start);
    if (BULLET.test(line)) {
      open = { text: line.replace(BULLET, "").trim(), heading, start, end };
      items.push(open);
    } else if (line.trim() === "") {
      continue;
    } else if (open && (indentOf(line) > 0 || isWrapped)) {
      open.end = end;
    } else {
      open = undefined;
      heading = form.kind === "heading" ? line.slice(form.end).trim() : heading;
    }
  }
  return items.map((item) => entryAt(path, lines, item));
}

/** It takes the place of the items that it replaces, and of those that repeat a rule which it replaces. */
export function withGuideline(guide: Document, guideline: Guideline): string {
  const { text, detail, examples, group, globs } = guideline;
  const [inPlaceOf, ...removed] = replacedIn(guide, guideline);
  const lines = itemOf(
    `- ${inert(text)}`,
    detail.map(inert),
    ...examples.map((example) => [`${example.kind.toUpperCase()}:`, "", ...fenceOf(example)]),
  );
  return revise(guide, guideEntries, { lines, inPlaceOf, removed, heading: headingOf(inert(group), globs) });
}

export function replacedIn(guide: Document, { replaces }: Guideline): Entry[] {
  const own = replaces.filter(({ path }) => path === guide.path);
  const texts = new Set(replaces.map(({ text }) => inert(text)));
  const twins = guideEntries(guide).filter(({ text, key }) => texts.has(text) && !own.some((it) => it.key === key));
  return [...own, ...twins];
}

/** For a typed complaint that the model did not answer. */
export function inOwnWords(complaint: Complaint): Guideline[] {
  const texts = new Set(reportsFrom("typed", complaint).map(({ text }) => text));
  const blank = { replaces: [], group: "Requests", globs: [], detail: [], examples: [] };
  return [...texts].map((text) => ({ ...blank, answers: [complaint], text }));
}

/** Outside a code span, "@path" in a guide makes the agent read that file. */
export function inert(text: string): string {
  return text.replace(/`[^`]*`|(?<=^|\s)@[^\s`]+/g, (match) => (match.startsWith("@") ? `\`${match}\`` : match));
}
