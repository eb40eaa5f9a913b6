import { t } from "@vscode/l10n";
import { groupBy } from "../../system/group-by";
import { isExclusion } from "../globs";
import { matchesOf } from "../matches";
import type { ParsedRules } from "../parse/parse-rules";
import type { SourceRange } from "../parse/problem";
import { globsOf } from "../rule";
import { globMeantBy } from "../slips/meant-glob";
import { replacing } from "../slips/slip";
import type { Repair } from "./repair";

/** Not a format error: the files may be yet to come. */
export interface Unmatched extends SourceRange {
  /** `no-match` is a whole list that takes no file. The others are one glob of a list. */
  code: "no-match" | "misspelt-glob" | "unused-glob";
  message: string;
  repairs: Repair[];
}

/** The globs of a rules file that match none of `paths`, which are relative to the root, as `folder` is. */
export function findUnmatched(parsed: ParsedRules, folder: string, paths: string[]): Unmatched[] {
  const takesNone = (globs: string[]) => matchesOf(globs, folder, paths).count === 0;
  // A project with no files yet gets no warnings.
  if (takesNone([])) {
    return [];
  }
  const headings = new Map(parsed.headings.map((heading) => [heading.line, heading]));

  return [...groupBy(parsed.globs, ({ line }) => line)].flatMap(([line, list]): Unmatched[] => {
    const heading = headings.get(line);
    const globs = heading ? globsOf(heading, folder, paths) : list.map(({ glob }) => glob);
    if (globs.length === 0) {
      return [];
    }
    const listed = new Set(globs);
    const unused = list
      .filter(({ glob }) => !isExclusion(glob) && takesNone([glob]))
      .map(({ glob, ...range }): Unmatched => {
        const meant = globMeantBy(glob, { folder, paths });
        if (meant === undefined || listed.has(meant)) {
          return { code: "unused-glob", ...range, message: t`No file matches ${glob}.`, repairs: [] };
        }
        const piece = { line, source: parsed.lines[line - 1] ?? "", start: range.column - 1, end: range.endColumn - 1 };
        const repairs = [replacing(piece, t`Change to ${meant}`, /\s/.test(meant) ? `\`${meant}\`` : meant)];
        return {
          code: "misspelt-glob",
          ...range,
          message: t`No file matches ${glob}. Did you mean ${meant}?`,
          repairs,
        };
      });
    if (!takesNone(globs)) {
      return unused;
    }
    const written = globs.join(", ");
    const message = heading
      ? t`No file matches ${written}, so the rules under this heading never apply. Check the globs.`
      : t`No file matches ${written}, so none is read for this rule. Check the globs.`;
    const range = { line, column: list[0]?.column ?? 1, endColumn: list.at(-1)?.endColumn ?? 1 };
    const misspelt = unused.filter(({ code }) => code === "misspelt-glob");
    return misspelt.length > 0 ? misspelt : [{ code: "no-match", ...range, message, repairs: [] }];
  });
}
