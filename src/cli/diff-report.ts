import { structuredPatch } from "diff";
import { colors, plain } from "./terminal";

export function renderDiff({ path, before, after }: { path: string; before: string; after: string }): string {
  const paint = (line: string) => (line.startsWith("+") ? colors.green : line.startsWith("-") ? colors.red : String);
  const rows = structuredPatch(path, path, before, after, "", "", { context: 3 }).hunks.flatMap((hunk) => [
    colors.cyan(`@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`),
    ...hunk.lines.map((line) => paint(line)(plain(line.replace(/\r$/, "")))),
  ]);
  return [colors.bold(plain(`--- ${path}`)), colors.bold(plain(`+++ ${path}`)), ...rows, ""].join("\n");
}
