import { t } from "@vscode/l10n";
import { findBlocks, type Block } from "./blocks";
import { fold } from "./fold";
import { parseHeading, type Heading } from "./heading";
import type { Problem, Report } from "./problem";
import { parseTags, type Tags } from "./tags";

export interface ParsedRule extends Tags {
  line: number;
  text: string;
  /** What is indented under the rule. */
  detail: string;
  heading: Heading | undefined;
}

export interface ParsedRules {
  rules: ParsedRule[];
  headings: Heading[];
  /** The free text, under its headings. */
  context: string;
  problems: Problem[];
}

// "ー" and "「」" are what the hyphen and bracket keys type in Japanese mode.
const CHECKBOX = /^\s*[-ー]\s+(\[\s\]|「\s」)/;
const MISTYPED_CHECKBOX = /^(\s*)(?:(?:[-ー*+・•]|\d+[.)])\s*)?\[\s*[x✓✔]?\s*\](?![(:[])/i;
const DETAILS_TAG = /^\s*<\/?(details|summary)\b.*>\s*$/i;
const HEADING = /^\s*(#{1,6}(\s+|$)|#{2,6}(?=[^#]))/;

/** Reads a rules file. It never throws: what is wrong comes back as problems. */
export function parseRules(text: string): ParsedRules {
  const lines = text.replace(/^\uFEFF/, "").split(/\r\n|\r|\n/);
  const blocks = findBlocks(lines.map(fold));
  const reader = new RulesReader(lines);
  for (let index = 0; index < lines.length;) {
    const block = blocks.get(index);
    if (block) {
      reader.readBlock(block);
    } else {
      reader.readLine(index);
    }
    index = block?.end ?? index + 1;
  }
  return reader.finish();
}

class RulesReader {
  private readonly problems: Problem[] = [];
  private readonly headings: Heading[] = [];
  private readonly items: { rule: ParsedRule; indent: number; detail: string[] }[] = [];
  private readonly sections: { heading?: string; prose: string[]; hasRules: boolean }[] = [
    { prose: [], hasRules: false },
  ];
  private readonly firstLines = new Map<string, number>();
  /** The rules that indented text could still belong to, innermost last. */
  private open: typeof this.items = [];

  constructor(private readonly lines: string[]) {}

  readLine(index: number): void {
    const line = this.lines[index] ?? "";
    const folded = fold(line);
    const checkbox = CHECKBOX.exec(folded);
    const mistyped = MISTYPED_CHECKBOX.exec(folded);
    const heading = HEADING.exec(folded);

    if (checkbox) {
      this.readRule(index, checkbox[0].length);
    } else if (mistyped) {
      const message = t`This is not a checkbox that Kanzaki reads. Start the rule with "- [ ] ".`;
      this.reporter(index)("invalid-checkbox", mistyped[1]?.length ?? 0, mistyped[0].length, message);
    } else if (heading) {
      this.readHeading(index, heading[0].length);
    } else {
      this.readText([line]);
    }
  }

  readBlock({ kind, start, end, closed }: Block): void {
    const lines = this.lines.slice(start, end);
    const first = lines[0] ?? "";
    const indent = first.length - first.trimStart().length;
    if (!closed && lines.some((line) => CHECKBOX.test(fold(line)))) {
      const message = t`This block is never closed, so it hides the rules below it. Close it.`;
      this.reporter(start)("unclosed-block", indent, first.length, message);
    }

    if (kind === "fence") {
      this.readText(lines);
    } else if (kind === "underlined-heading") {
      // With the indentation gone, a rule or its detail above a "---" looks like a heading.
      const hasOtherRole = [CHECKBOX, MISTYPED_CHECKBOX, HEADING, DETAILS_TAG].some((form) => form.test(fold(first)));
      if (hasOtherRole || this.ownerOf(first)) {
        this.readLine(start);
      } else {
        this.readHeading(start, indent);
      }
    }
  }

  finish(): ParsedRules {
    const context = this.sections
      .map(({ heading, prose, hasRules }) => ({ heading, hasRules, prose: prose.join("\n").trim() }))
      .filter(({ prose, hasRules }) => /[\p{L}\p{N}]/u.test(prose) || !hasRules)
      .map(({ heading = "", prose }) => `${heading}\n${prose}`.trim());
    return {
      rules: this.items.map(({ rule, detail }) => ({ ...rule, detail: dedent(detail) })),
      headings: this.headings,
      context: context
        .join("\n\n")
        .replace(/\n{3,}/g, "\n\n")
        .trim(),
      problems: this.problems,
    };
  }

  private readHeading(index: number, start: number): void {
    const heading = parseHeading(this.lines[index] ?? "", start, index + 1, this.reporter(index));
    this.headings.push(heading);
    this.sections.push({ heading: `# ${heading.text}`, prose: [], hasRules: false });
    this.open = [];
  }

  private readRule(index: number, start: number): void {
    const line = this.lines[index] ?? "";
    const report = this.reporter(index);
    const bullet = line.length - line.trimStart().length;
    const { tags, text, sound } = parseTags(line, start, report);
    const heading = this.headings.at(-1);
    const identity = JSON.stringify([heading?.text, text]);
    const firstLine = this.firstLines.get(identity);

    if (!sound) {
      return;
    }
    if (text === "" && Object.keys(tags).length === 0) {
      report("empty-rule", bullet, line.length, t`The rule is empty. Write what must hold, or remove the line.`);
    } else if (text === "") {
      report("missing-text", bullet, line.length, t`The rule has tags but no text. Write what must hold after them.`);
    } else if (firstLine !== undefined) {
      report(
        "duplicate-rule",
        bullet,
        line.length,
        t`Line ${firstLine} has the same rule in this group. Remove one of them.`,
      );
    } else {
      const item = {
        rule: { ...tags, line: index + 1, text, detail: "", heading },
        indent: indentOf(line),
        detail: [],
      };
      this.firstLines.set(identity, index + 1);
      this.items.push(item);
      this.open = [...this.open.filter(({ indent }) => indent < item.indent), item];
      Object.assign(this.sections.at(-1) ?? {}, { hasRules: true });
    }
  }

  private readText(lines: string[]): void {
    const first = lines[0] ?? "";
    if (DETAILS_TAG.test(first)) {
      return;
    }
    const owner = first.trim() === "" ? this.open.at(-1) : this.ownerOf(first);
    const target = owner?.detail ?? this.sections.at(-1)?.prose ?? [];
    lines.forEach((line) => target.push(line.trimEnd()));
    if (!owner) {
      this.open = [];
    }
  }

  private ownerOf(line: string) {
    return this.open.findLast(({ indent }) => indent < indentOf(line));
  }

  private reporter(index: number): Report {
    return (code, start, end, message) =>
      this.problems.push({ code, line: index + 1, column: start + 1, endColumn: end + 1, message });
  }
}

function indentOf(line: string): number {
  return (/^\s*/.exec(line)?.[0] ?? "").replaceAll("\t", "    ").replaceAll("\u3000", "  ").length;
}

function dedent(lines: string[]): string {
  const margin = /^\s*/.exec(lines.find((line) => line !== "") ?? "")?.[0] ?? "";
  return lines
    .map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line.trimStart()))
    .join("\n")
    .trim();
}
