import { groupBy } from "../../system/group-by";
import { splitEditorLines } from "../../text/lines";
import { examplesIn, type Example } from "../examples";
import { readBlocks, type Block } from "../markdown/blocks";
import { findCheckbox } from "../markdown/checkbox";

/** An example, with its first and last lines in the rules file. They are counted from 1. */
export interface PlacedExample extends Example {
  line: number;
  endLine: number;
}

/** The examples of a rules file, by the line of their rule. */
export function placeExamples(text: string): Map<number | undefined, PlacedExample[]> {
  const lines = splitEditorLines(text);
  const ruleLineOf = ({ parent }: Block): number | undefined =>
    parent && (findCheckbox(lines[parent.start] ?? "") ? parent.start + 1 : ruleLineOf(parent));

  const placed = readBlocks(lines)
    .filter(({ kind }) => kind === "fence")
    .flatMap((block) => {
      const { start, end } = block;
      const { examples } = examplesIn(lines.slice(start, end).join("\n"));
      return examples.map((example) => ({ ...example, line: start + 1, endLine: end, ruleLine: ruleLineOf(block) }));
    });
  return groupBy(placed, ({ ruleLine }) => ruleLine);
}
