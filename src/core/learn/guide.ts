// A guide is what an agent reads before it works: CLAUDE.md or AGENTS.md. Its list items are its guidelines.
import { lineText } from "../rules/blocks";
import { fenceOf } from "../rules/examples";
import { linesOf } from "../rules/line";
import { outline } from "../rules/outline";
import { isNoisy, reportsFrom, typedWords, type Complaint } from "./complaints";
import { entryAt, headingOf, itemOf, revise, type Document, type Entry } from "./document";
import type { Guideline } from "./evolve";

const BULLET = /^\s*([-*+]|\d+[.)])\s+(?=\S)/;
const ASKED_FOR = "Asked for: ";

/** An item that is nested in another is an entry of its own. */
export function guideEntries({ path, text }: Document): Entry[] {
  const lines = linesOf(text);
  const textAt = (index: number) => lineText(lines[index] ?? "");
  return outline(lines, lineText).flatMap((section) => {
    const heading = section.heading ? textAt(section.heading.start) : "";
    return section.entries.map(({ item: { start }, end }) =>
      entryAt(path, lines, { kind: "item", text: textAt(start), heading, globs: [], start, end }),
    );
  });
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
