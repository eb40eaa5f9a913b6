import { t } from "@vscode/l10n";
import { groupBy } from "../../system/group-by";
import { isExclusion } from "../globs";
import { matchesOf } from "../matches";
import type { ParsedRules } from "../parse/parse-rules";
import type { SourceRange } from "../parse/problem";
import { globsOf } from "../rule";

/** Not a format error: the files may be yet to come. */
export interface Unmatched extends SourceRange {
  /** `no-match` is a whole list that takes no file. `unused-glob` is one glob in a list that takes some. */
  code: "no-match" | "unused-glob";
  message: string;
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
    if (takesNone(globs)) {
      const written = globs.join(", ");
      const message = heading
        ? t`No file matches ${written}, so the rules under this heading never apply. Check the globs.`
        : t`No file matches ${written}, so none is read for this rule. Check the globs.`;
      return [
        { code: "no-match", line, column: list[0]?.column ?? 1, endColumn: list.at(-1)?.endColumn ?? 1, message },
      ];
    }
    return list
      .filter(({ glob }) => !isExclusion(glob) && takesNone([glob]))
      .map(({ glob, ...range }) => ({ code: "unused-glob", ...range, message: t`No file matches ${glob}.` }));
  });
}
