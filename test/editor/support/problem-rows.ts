import type { Locator } from "playwright-core";

export interface ProblemRow {
  /** Relative to the workspace folder. */
  file: string;
  line: number;
  severity: string;
  message: string;
  source: string;
  code: string;
}

/** Reads the Problems panel, where a row for each file heads the rows of its problems. */
export async function readProblemRows(panel: Locator): Promise<ProblemRow[]> {
  const rows = await panel.locator(".monaco-list-row").evaluateAll((elements) =>
    elements.map((row) => ({
      index: Number(row.getAttribute("data-index")),
      level: row.getAttribute("aria-level"),
      name: row.querySelector(".label-name")?.textContent ?? "",
      folder: row.querySelector(".label-description")?.textContent ?? "",
      position: row.querySelector(".marker-line")?.textContent ?? "",
      severity: row.querySelector(".marker-icon .codicon")?.className.match(/error|warning|info/)?.[0] ?? "",
      message: [...row.querySelectorAll(".marker-message")].map((line) => line.textContent).join("\n"),
      source: row.querySelector(".marker-source")?.textContent ?? "",
      code: row.querySelector(".marker-code, .code-link")?.textContent ?? "",
    })),
  );

  // The list recycles its elements, so their order in the page is not their order on screen.
  rows.sort((a, b) => a.index - b.index);
  return rows
    .filter(({ level }) => level === "2")
    .map(({ index, position, severity, message, source, code }) => {
      const heading = rows.findLast((row) => row.level === "1" && row.index < index);
      const file = [heading?.folder, heading?.name].filter(Boolean).join("/");
      return { file, line: Number(/\d+/.exec(position)), severity, message, source, code };
    });
}
