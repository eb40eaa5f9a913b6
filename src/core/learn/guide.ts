// A guide is what an agent reads before it works: CLAUDE.md or AGENTS.md. Its list items are its guidelines.
import { findBlocks } from "../rules/blocks";
import { fenceOf } from "../rules/examples";
import { formOf, indentOf, linesOf } from "../rules/line";
import { isNoisy, reportsFrom, typedWords, type Complaint } from "./complaints";
import { entryAt, headingOf, itemOf, revise, type Document, type Entry } from "./document";
import type { Guideline } from "./evolve";

const BULLET = /^\s*([-*+]|\d+[.)])\s+(?=\S)/;
const ASKED_FOR = "Asked for: ";

/** An item that is nested in another is an entry of its own. */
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
      open = { kind: "item", text: line.replace(BULLET, "").trim(), heading, globs: [], start, end };
      items.push(open);
    } else if (line.trim() === "") {
      continue;
    } else if (open && (indentOf(line) > indentOf(lines[open.start] ?? "") || isWrapped)) {
      open.end = end;
    } else {
      open = undefined;
      heading = form.kind === "heading" ? line.slice(form.end).trim() : heading;
    }
  }
  return items.map((item) => entryAt(path, lines, item));
}

/** Whatever the model made of them, the user's own words go under it, and on to whatever replaces it. */
export function withGuideline(guide: Document, guideline: Guideline): string {
  const { text, detail, examples, group, globs, answers } = guideline;
  const replaced = guideline.replaces.filter(({ path }) => path === guide.path);
  const [inPlaceOf, ...removed] = replaced;
  const typed = typedWords(answers.filter((complaint) => !isNoisy(complaint))).map(inert);
  const asked = new Set([...replaced.flatMap(askedIn), ...typed].filter((words) => words !== inert(text)));

  const lines = itemOf(
    BULLET.exec(inPlaceOf?.source ?? "")?.[1] ?? "-",
    inert(text),
    detail.map(inert),
    ...[...asked].map((words) => [ASKED_FOR + words]),
    ...examples.map((example) => [`${example.kind.toUpperCase()}:`, "", ...fenceOf(example)]),
  );
  return revise(guide, guideEntries, { lines, inPlaceOf, removed, heading: headingOf(inert(group), globs) });
}

/** For typed complaints that the model did not answer, and that `guide` does not hold yet. */
export function inOwnWords(complaints: Complaint[], guide: Entry[]): Guideline[] {
  const held = new Set(guide.flatMap((entry) => [entry.text, ...askedIn(entry)]));
  return complaints.flatMap((complaint) =>
    reportsFrom("typed", complaint)
      .filter(({ text }) => !held.has(inert(text)))
      .map((report) => ({
        answers: [{ ...complaint, reports: [report] }],
        replaces: [],
        group: "Requests",
        globs: [],
        text: report.text,
        detail: [],
        examples: [],
      })),
  );
}

function askedIn({ source }: Entry): string[] {
  const lines = source.split("\n").map((line) => line.trim());
  return lines.flatMap((line) => (line.startsWith(ASKED_FOR) ? line.slice(ASKED_FOR.length) : []));
}

/** Outside a code span, "@path" in a guide makes the agent read that file. */
function inert(text: string): string {
  return text.replace(/`[^`]*`|(?<![a-z\d])@[^\s`*]+/gi, (match) => (match.startsWith("@") ? `\`${match}\`` : match));
}
