// A guide is what an agent reads before it works: CLAUDE.md or AGENTS.md. Its list items are its guidelines.
import { fenceOf, lineText, outline, textStart } from "../rules";
import { splitEditorLines } from "../text/lines";
import { isNoisy, occurrencesFrom, typedWords, type Complaint } from "./complaints";
import { entryAt, headingOf, itemOf, editList, type MarkdownFile, type ListEntry } from "./edit-markdown";
import type { Guideline } from "./evolve";

const ASKED_FOR = "Asked for: ";

/** An item that is nested in another is an entry of its own. */
export function guideEntries({ path, text }: MarkdownFile): ListEntry[] {
  const lines = splitEditorLines(text);
  const textAt = (index: number) => lineText(lines[index] ?? "");
  return outline(lines, lineText).flatMap((section) => {
    const heading = section.heading ? textAt(section.heading.start) : "";
    return section.entries.map(({ item: { start }, end }) =>
      entryAt(path, lines, { kind: "item", text: textAt(start), heading, globs: [], start, end }),
    );
  });
}

/** Writes a guideline into a guide. The user's own words stay under it, also those from items that it replaces. */
export function withGuideline(guide: MarkdownFile, guideline: Guideline): string {
  const { text, detail, examples, group, globs, answers } = guideline;
  const replaced = guideline.replaces.filter(({ path }) => path === guide.path);
  const [inPlaceOf, ...removed] = replaced;
  const typed = typedWords(answers.filter((complaint) => !isNoisy(complaint))).map(quoteMentions);
  const asked = new Set([...replaced.flatMap(userWordsIn), ...typed].filter((words) => words !== quoteMentions(text)));

  const lines = itemOf(
    inPlaceOf ? markerOf(inPlaceOf) : "-",
    quoteMentions(text),
    detail.map(quoteMentions),
    ...[...asked].map((words) => [ASKED_FOR + words]),
    ...examples.map((example) => [`${example.kind.toUpperCase()}:`, "", ...fenceOf(example)]),
  );
  return editList(guide, guideEntries, {
    lines,
    inPlaceOf,
    removed,
    heading: headingOf(quoteMentions(group), globs),
  });
}

/** Guidelines in the user's own words, for typed complaints that the model did not answer and `guide` does not have. */
export function inOwnWords(complaints: Complaint[], guide: ListEntry[]): Guideline[] {
  const existing = new Set(guide.flatMap((entry) => [entry.text, ...userWordsIn(entry)]));
  return complaints.flatMap((complaint) =>
    occurrencesFrom("typed", complaint)
      .filter(({ text }) => !existing.has(quoteMentions(text)))
      .map((occurrence) => ({
        answers: [{ ...complaint, occurrences: [occurrence] }],
        replaces: [],
        group: "Requests",
        globs: [],
        text: occurrence.text,
        detail: [],
        examples: [],
      })),
  );
}

function markerOf({ source }: ListEntry): string {
  return source.slice(0, textStart(source)).trim();
}

function userWordsIn({ source }: ListEntry): string[] {
  const lines = source.split("\n").map((line) => line.trim());
  return lines.flatMap((line) => (line.startsWith(ASKED_FOR) ? line.slice(ASKED_FOR.length) : []));
}

/** Outside a code span, "@path" in a guide makes the agent read that file. */
function quoteMentions(text: string): string {
  return text.replace(/`[^`]*`|(?<![a-z\d])@[^\s`*]+/gi, (match) => (match.startsWith("@") ? `\`${match}\`` : match));
}
