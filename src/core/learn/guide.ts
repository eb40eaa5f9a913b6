// A guide is what an agent reads before it works: CLAUDE.md or AGENTS.md. Its list items are its guidelines.
import { fenceOf, lineText, marginOf, outline, textStart } from "../rules";
import { splitEditorLines } from "../text/lines";
import { isNoisy, occurrencesFrom, typedWords, type Complaint } from "./complaints";
import {
  entryAt,
  headingOf,
  itemOf,
  editList,
  missingComments,
  type MarkdownFile,
  type ListEntry,
} from "./edit-markdown";
import type { Guideline } from "./evolve";

const ASKED_FOR = "Asked for: ";
const SENTENCE_END = /([.!?:。！？：]["')）」*_]*|-->| {2})\s*$/;
const SHORTEST_WRAPPED_LINE = 60;

/** An item that is nested in another is an entry of its own. */
export function guideEntries({ path, text }: MarkdownFile): ListEntry[] {
  const lines = splitEditorLines(text);
  const textAt = (index: number) => lineText(lines[index] ?? "");
  return outline(lines, lineText).flatMap((section) => {
    const heading = section.heading ? textAt(section.heading.start) : "";
    return section.entries.map(({ item, end }) => {
      const { start } = item;
      const wrapped = wrappedLines(lines.slice(start, item.end));
      const text = [textAt(start), ...wrapped.map((line) => line.trim())].join(" ");
      const notes = notesOf(lines[start] ?? "", lines.slice(start + 1 + wrapped.length, end));
      return entryAt(path, lines, { kind: "item", text, heading, globs: [], start, end, notes });
    });
  });
}

/** The lines after a paragraph's first that only go on with its sentence. */
function wrappedLines(paragraph: string[]): string[] {
  const goesOn = (line: string, above: string) =>
    !SENTENCE_END.test(above) && (above.length >= SHORTEST_WRAPPED_LINE || /^\s*\p{Ll}/u.test(line));
  const rest = paragraph.slice(1);
  const firstNote = rest.findIndex((line, index) => !goesOn(line, paragraph[index] ?? ""));
  return firstNote < 0 ? rest : rest.slice(0, firstNote);
}

/** Without the indentation that puts them under the item, or blank lines before them. */
function notesOf(firstLine: string, below: string[]): string[] {
  const margin = marginOf(firstLine);
  const indentation = new RegExp(`^(${margin})?(\t| {0,${textStart(firstLine) - margin.length}})`);
  const first = below.findIndex((line) => line.trim() !== "");
  return below.slice(Math.max(0, first)).map((line) => line.replace(indentation, ""));
}

/** Writes a guideline into a guide. The user's own words stay under it, and the notes of the items that it replaces. */
export function withGuideline(guide: MarkdownFile, guideline: Guideline): string {
  const { text, detail, examples, group, globs, answers } = guideline;
  const replaced = guideline.replaces.filter(({ path }) => path === guide.path);
  const [inPlaceOf, ...removed] = replaced;
  const typed = typedWords(answers.filter((complaint) => !isNoisy(complaint))).map(quoteMentions);
  const notes = replaced.map((entry) => entry.notes ?? []);
  const asked = [...new Set([...replaced.flatMap(userWordsIn), ...typed])].filter((it) => it !== quoteMentions(text));
  const added = [
    detail.map(quoteMentions),
    ...asked.map((words) => [ASKED_FOR + words]),
    ...examples.map((example) => [`${example.kind.toUpperCase()}:`, "", ...fenceOf(example)]),
  ].filter((paragraph) => !notes.some((kept) => kept.join("\n").includes(paragraph.join("\n"))));

  const comments = missingComments(replaced, [text, ...notes.flat()]);
  const lines = itemOf(inPlaceOf ? markerOf(inPlaceOf) : "-", quoteMentions(text), ...comments, ...notes, ...added);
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
