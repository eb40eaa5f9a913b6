/** How far in a line starts, as it looks in an editor. */
export function indentOf(line: string): number {
  return marginOf(line).replaceAll("\t", "    ").replaceAll("\u3000", "  ").length;
}

export function marginOf(line: string): string {
  return line.slice(0, line.length - line.trimStart().length);
}

/** Takes away the margin of the first line that is not empty. */
export function dedent(lines: string[]): string[] {
  const margin = marginOf(lines.find((line) => line !== "") ?? "");
  return lines.map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line.trimStart()));
}

/** A comment in the middle of a line stays, since a rule may be about comments. */
export function withoutTrailingComment(line: string): string {
  const text = line.trimEnd();
  const start = text.endsWith("-->") ? text.lastIndexOf("<!--") : -1;
  return start < 0 ? text : text.slice(0, start).trimEnd();
}
