import { readBlocks } from "./markdown/blocks";
import { withAsciiSyntax } from "./markdown/ascii-syntax";
import { marginOf } from "./markdown/lines";

/** A fence under a rule, such as "```js bad" or "```js good test/cart.test.js". */
export interface Example {
  kind: "bad" | "good";
  language: string;
  /** The file that it stands for, when that matters to the rule. */
  path?: string;
  lines: string[];
}

const LABEL = /^(?:[-*+]\s+)?(`{3,}(?!`)|~{3,}(?!~))\s*(?:(\S+)\s+)??(bad|good)(?:\s+(.+))?$/i;

/** What the first line of a fence says, if it marks an example. */
export function labelOf(line: string): (Omit<Example, "lines"> & { fence: string }) | undefined {
  const [, fence, language = "", kind, path] = LABEL.exec(withAsciiSyntax(line).trim()) ?? [];
  return fence && kind ? { fence, kind: kind.toLowerCase() as Example["kind"], language, path } : undefined;
}

/** Splits a rule's detail into its examples and the rest. */
export function examplesIn(detail: string): { examples: Example[]; prose: string } {
  const lines = detail.split("\n");
  const examples: Example[] = [];
  const taken = new Set<number>();
  for (const { start, end } of readBlocks(lines).filter(({ kind }) => kind === "fence")) {
    const label = labelOf(lines[start] ?? "");
    if (label) {
      const { fence, ...example } = label;
      const isClosed = end - start > 1 && lines[end - 1]?.trim().startsWith(fence);
      const code = withoutCommonMargin(lines.slice(start + 1, isClosed ? end - 1 : end));
      examples.push({ ...example, lines: code });
      lines.slice(start, end).forEach((_, offset) => taken.add(start + offset));
    }
  }
  const prose = lines.filter((_, index) => !taken.has(index)).join("\n");
  return { examples, prose: prose.trim() };
}

/** Not the first line's margin: code may start deep in a block, and a diff with the space of an unchanged line. */
function withoutCommonMargin(lines: string[]): string[] {
  const margins = lines.filter((line) => line.trim() !== "").map((line) => marginOf(line).length);
  const common = margins.reduce((a, b) => Math.min(a, b), Infinity);
  return lines.map((line) => line.slice(common));
}

export function fenceOf({ kind, language, path, lines }: Example): string[] {
  const longestRun = Math.max(2, ...lines.map((line) => /^\s*(`*)/.exec(line)?.[1]?.length ?? 0));
  const fence = "`".repeat(longestRun + 1);
  return [`${fence}${[language || "text", kind, path].join(" ").trim()}`, ...lines, fence];
}
