import { t } from "@vscode/l10n";
import { splitEditorLines } from "../../text/lines";
import { findCheckbox } from "../markdown/checkbox";
import { dedent } from "../markdown/lines";
import { outline, type ListItem, type Section } from "../markdown/outline";
import type { Tags } from "../tags";
import { parseHeading, type Heading } from "./heading";
import { reportHiddenRules } from "./hidden-rules";
import { emptyLocations, recorderFor, type Locations } from "./locations";
import { findPlainLists, type PlainList } from "./plain-list";
import { parseRuleText } from "./rule-text";

export interface ParsedRule extends Tags {
  line: number;
  text: string;
  /** As in `Rule`. */
  formerText?: string;
  /** What is indented under the rule. */
  detail: string;
  heading: Heading | undefined;
}

export interface ParsedRules extends Locations {
  lines: string[];
  rules: ParsedRule[];
  headings: Heading[];
  /** The free text, under its headings. */
  context: string;
  plainLists: PlainList[];
}

/** Reads a rules file. It never throws: what is wrong comes back as problems. */
export function parseRules(text: string): ParsedRules {
  const lines = splitEditorLines(text);
  const locations = emptyLocations();
  const sections = outline(lines, findCheckbox);
  sections.forEach(({ blocks }) => blocks.forEach((block) => reportHiddenRules(block, lines, locations)));

  const groups = sections.map(({ heading: at, ...section }) => ({
    ...section,
    heading: at && parseHeading(lines[at.start] ?? "", at.start + 1, recorderFor(locations, at.start + 1)),
  }));
  // A heading that is written twice makes one group.
  const linesByGroup = new Map<string | undefined, Map<string, number>>();
  const rules = groups.flatMap(({ heading, entries }) => {
    const firstLines = linesByGroup.get(heading?.text) ?? new Map<string, number>();
    linesByGroup.set(heading?.text, firstLines);
    return entries.flatMap((entry) => {
      const rule = parseRule(lines, entry, firstLines, locations);
      return rule ? { ...rule, heading } : [];
    });
  });

  locations.problems.sort((a, b) => a.line - b.line || a.column - b.column);
  return {
    ...locations,
    lines,
    rules: withOwnFormerTexts(rules),
    headings: groups.flatMap(({ heading }) => heading ?? []),
    context: contextOf(groups),
    plainLists: sections.flatMap((section) => findPlainLists(section, lines)),
  };
}

/** A former text that is some rule's present text is dropped, or that rule's dismissals would apply to both. */
function withOwnFormerTexts(rules: ParsedRule[]): ParsedRule[] {
  const texts = new Set(rules.map(({ text }) => text));
  return rules.map(({ formerText, ...rule }) =>
    formerText && !texts.has(formerText) ? { ...rule, formerText } : rule,
  );
}

/** `firstLines` has the line of each rule text seen so far in the group, to find duplicates. */
function parseRule(lines: string[], { item, body }: ListItem, firstLines: Map<string, number>, locations: Locations) {
  const line = item.start + 1;
  const source = lines[item.start] ?? "";
  const [start, end] = [findCheckbox(source)?.start ?? 0, source.trimEnd().length];
  const record = recorderFor(locations, line);
  const { tags, text, formerText, detail, isValid } = parseRuleText(lines, item, locations);
  const firstLine = firstLines.get(text);

  if (!isValid) {
    return undefined;
  }
  if (text === "" && Object.keys(tags).length === 0) {
    record.problem("empty-rule", start, end, t`The rule is empty. Write what must hold, or remove the line.`);
  } else if (text === "") {
    record.problem("missing-text", start, end, t`The rule has tags but no text. Write what must hold after them.`);
  } else if (firstLine !== undefined) {
    record.problem(
      "duplicate-rule",
      start,
      end,
      t`Line ${firstLine} has the same rule in this group. Remove one of them.`,
    );
  } else {
    firstLines.set(text, line);
    return {
      ...tags,
      line,
      text,
      formerText,
      detail: dedent([...detail, ...body])
        .join("\n")
        .trim(),
    };
  }
  return undefined;
}

/** A heading with nothing but rules under it is left out: the model sees it with those rules. */
function contextOf(sections: (Omit<Section, "heading"> & { heading: Heading | undefined })[]): string {
  return sections
    .filter(({ prose, entries }) => entries.length === 0 || prose.some((line) => /[\p{L}\p{N}]/u.test(line)))
    .map(({ heading, prose }) => `${heading ? `# ${heading.text}` : ""}\n${prose.join("\n").trim()}`.trim())
    .join("\n\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}
