import { t } from "@vscode/l10n";
import { parseHeading, type Heading } from "./heading";
import { dedent, linesOf } from "./line";
import { emptyNotes, notesOnLine, type Notes } from "./notes";
import { outline, type Item, type Section } from "./outline";
import { parseTags, type Tags } from "./tags";

export interface ParsedRule extends Tags {
  line: number;
  text: string;
  /** What is indented under the rule. */
  detail: string;
  heading: Heading | undefined;
}

export interface ParsedRules extends Notes {
  rules: ParsedRule[];
  headings: Heading[];
  /** The free text, under its headings. */
  context: string;
}

/** Reads a rules file. It never throws: what is wrong comes back as problems. */
export function parseRules(text: string): ParsedRules {
  const lines = linesOf(text);
  const notes = emptyNotes();
  const sections = outline(lines, notes).map(({ heading: at, ...section }) => ({
    ...section,
    heading: at && parseHeading(lines[at.line - 1] ?? "", at.content, at.line, notesOnLine(notes, at.line)),
  }));
  // A heading that is written twice makes one group.
  const groups = new Map<string | undefined, Map<string, number>>();
  const rules = sections.flatMap(({ heading, items }) => {
    const firstLines = groups.get(heading?.text) ?? new Map<string, number>();
    groups.set(heading?.text, firstLines);
    return items.flatMap((item) => {
      const rule = parseRule(lines[item.line - 1] ?? "", item, firstLines, notes);
      return rule ? { ...rule, heading } : [];
    });
  });

  notes.problems.sort((a, b) => a.line - b.line || a.column - b.column);
  return { ...notes, rules, headings: sections.flatMap(({ heading }) => heading ?? []), context: contextOf(sections) };
}

/** `firstLines` says where each text of the group first stood. */
function parseRule(source: string, item: Item, firstLines: Map<string, number>, fileNotes: Notes) {
  const { line, start, content } = item;
  const notes = notesOnLine(fileNotes, line);
  const { tags, text, sound } = parseTags(source, content, notes);
  const firstLine = firstLines.get(text);
  const end = source.trimEnd().length;

  if (!sound) {
    return undefined;
  }
  if (text === "" && Object.keys(tags).length === 0) {
    notes.problem("empty-rule", start, end, t`The rule is empty. Write what must hold, or remove the line.`);
  } else if (text === "") {
    notes.problem("missing-text", start, end, t`The rule has tags but no text. Write what must hold after them.`);
  } else if (firstLine !== undefined) {
    notes.problem(
      "duplicate-rule",
      start,
      end,
      t`Line ${firstLine} has the same rule in this group. Remove one of them.`,
    );
  } else {
    firstLines.set(text, line);
    return { ...tags, line, text, detail: dedent(item.detail).join("\n").trim() };
  }
  return undefined;
}

/** A heading with nothing but rules under it is left out: the model sees it with those rules. */
function contextOf(sections: (Omit<Section, "heading"> & { heading: Heading | undefined })[]): string {
  return sections
    .filter(({ prose, items }) => items.length === 0 || prose.some((line) => /[\p{L}\p{N}]/u.test(line)))
    .map(({ heading, prose }) => `${heading ? `# ${heading.text}` : ""}\n${prose.join("\n").trim()}`.trim())
    .join("\n\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}
