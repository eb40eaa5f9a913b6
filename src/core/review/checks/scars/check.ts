import { t } from "@vscode/l10n";
import { entriesMatching, readContents } from "../../../git/content/read";
import type { Project } from "../../../git/repository";
import { unwrittenRule, type Rule } from "../../../rules";
import { hasMarker } from "../../../scars/marker";
import { readRecords } from "../../../scars/records";
import { currentLines } from "../../../text/compare-lines";
import { findingOnLine, type Finding } from "../../findings/finding";
import type { SelectedFile } from "../../select/selected-file";
import type { Check } from "../check";

/** More skipped files than this are a package folder or a build. Only those that were given a scar here are searched. */
const MOST_SEARCHED = 5000;

/** Reports the scars that a change would commit, under a rule that nobody has to write. */
export const scarCheck: Check = {
  async run(_rules, { selection, options: { project, source }, report }) {
    if (source.kind === "staged" || source.kind === "range") {
      report({ findings: await committedScars(project, selection.files) });
    }
  },
};

async function committedScars(project: Project, selected: SelectedFile[]): Promise<Finding[]> {
  const files = [...selected, ...(await readMarked(project, selected))];
  const findings: Finding[] = [];
  for (const file of files.filter(({ lines }) => lines.some(({ kind, text }) => kind === "added" && hasMarker(text)))) {
    const { findScars } = await import("../../../scars");
    const scars = await findScars(
      file.path,
      currentLines(file.lines)
        .map((line) => line.text)
        .join("\n"),
    );
    for (const scar of scars) {
      const index = file.lines.findIndex(({ kind, number }) => kind === "added" && number === scar.line);
      if (index >= 0) {
        const rule = findings[0]?.rule ?? scarRule(file.path, scar.line);
        findings.push(findingOnLine(rule, t`Answer this scar, resolve it, and stage the file again.`, file, index));
      }
    }
  }
  return findings;
}

/** A scar can be left in any file, also in one that the review skips. */
async function readMarked(project: Project, files: SelectedFile[]): Promise<SelectedFile[]> {
  const unread = files.filter(
    ({ kind, status, lines, skip, before, after }) =>
      skip && lines.length === 0 && kind === "file" && status !== "deleted" && (!after || before !== after),
  );
  const searched = unread.length > MOST_SEARCHED ? withKnownScars(project, unread) : unread;
  const marked = await entriesMatching(project, searched, hasMarker);
  const contents = await readContents(project, marked);
  return marked.map((file) => ({ ...file, lines: contents.get(file)?.lines ?? [] }));
}

function withKnownScars({ repository }: Project, files: SelectedFile[]): SelectedFile[] {
  const scarred = new Set(repository && readRecords(repository.gitDir).map(({ path }) => path));
  return files.filter(({ path }) => scarred.has(path));
}

/** It is written nowhere, so it points at the first scar. Its text is never translated, as dismissals are tied to it. */
function scarRule(path: string, line: number): Rule {
  return unwrittenRule({ kind: "scar", text: "No scar is committed", group: "Kanzaki", path, line });
}
