// A guide is what an agent reads before it works: CLAUDE.md or AGENTS.md. Its list items are its guidelines.
import { fenceOf, lineText, outline, textStart } from "../rules";
import { splitEditorLines } from "../text/lines";
import { isNoisy, reportsFrom, typedWords, type Complaint } from "./complaints";
import { entryAt, headingOf, itemOf, revise, type Document, type Entry } from "./document";
import type { Guideline } from "./evolve";

const ASKED_FOR = "Asked for: ";

/** An item that is nested in another is an entry of its own. */
export function guideEntries({ path, text }: Document): Entry[] {
  const lines = splitEditorLines(text);
  const textAt = (index: number) => lineText(lines[index] ?? "");
  return outline(lines, lineText).flatMap((section) => {
    const heading = section.heading ? textAt(section.heading.start) : "";
    return section.entries.map(({ item: { start }, end }) =>
      entryAt(path, lines, { kind: "item", text: textAt(start), heading, globs: [], start, end }),
    );
  });
}

/** Writes a guideline into a guide. The user's own words are kept under it, with those of the items that it replaces. */
export function withGuideline(guide: Document, guideline: Guideline): string {
  const { text, detail, examples, group, globs, answers } = guideline;
  const replaced = guideline.replaces.filter(({ path }) => path === guide.path);
  const [inPlaceOf, ...removed] = replaced;
  const typed = typedWords(answers.filter((complaint) => !isNoisy(complaint))).map(quoteMentions);
  const asked = new Set([...replaced.flatMap(askedIn), ...typed].filter((words) => words !== quoteMentions(text)));

  const lines = itemOf(
    inPlaceOf ? markerOf(inPlaceOf) : "-",
    quoteMentions(text),
    detail.map(quoteMentions),
    ...[...asked].map((words) => [ASKED_FOR + words]),
    ...examples.map((example) => [`${example.kind.toUpperCase()}:`, "", ...fenceOf(example)]),
  );
  return revise(guide, guideEntries, { lines, inPlaceOf, removed, heading: headingOf(quoteMentions(group), globs) });
}

/** Guidelines in the user's own words, for typed complaints that the model did not answer and `guide` does not have. */
export function inOwnWords(complaints: Complaint[], guide: Entry[]): Guideline[] {
  const held = new Set(guide.flatMap((entry) => [entry.text, ...askedIn(entry)]));
  return complaints.flatMap((complaint) =>
    reportsFrom("typed", complaint)
      .filter(({ text }) => !held.has(quoteMentions(text)))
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

function markerOf({ source }: Entry): string {
  return source.slice(0, textStart(source)).trim();
}

function askedIn({ source }: Entry): string[] {
  const lines = source.split("\n").map((line) => line.trim());
  return lines.flatMap((line) => (line.startsWith(ASKED_FOR) ? line.slice(ASKED_FOR.length) : []));
}

/** Outside a code span, "@path" in a guide makes the agent read that file. */
function quoteMentions(text: string): string {
  return text.replace(/`[^`]*`|(?<![a-z\d])@[^\s`*]+/gi, (match) => (match.startsWith("@") ? `\`${match}\`` : match));
}
