import { memoize, memoizeBy, memoizeByText } from "../system/memoize";
import { globTest, hasWildcard } from "./globs";
import type { RuleKind } from "./kinds";
import { matchesOf } from "./matches";
import type { Heading } from "./parse/heading";
import type { ParsedRules } from "./parse/parse-rules";
import type { Pattern } from "./pattern";
import type { Reach, Severity } from "./tags";

/** Plain data, so that it can pass between threads. */
export interface Rule {
  kind: RuleKind;
  text: string;
  /** Stored dismissals may name the rule by its first line alone, with any tag at the end. Set when that differs. */
  formerText?: string;
  detail: string;
  severity: Severity;
  scope: "diff" | "state";
  /** Only when a tag sets it. Otherwise the model is asked. */
  reach?: Reach;
  /** It reads what the change is for, and does not apply when that is unknown. */
  readsIntent?: boolean;
  references: string[];
  forbid?: Pattern;
  when?: Pattern;
  group: string;
  globs: string[];
  /** Takes the place of the folder and the globs, as for a rule that is tested on its examples. */
  onlyPaths?: string[];
  /** The folder that its rules file governs: "" for the root. */
  folder: string;
  /** Where it is written. */
  path: string;
  line: number;
}

/** A rule that is in no rules file. Unless `fields` say otherwise, it is an error rule for every file. */
export function unwrittenRule(fields: Pick<Rule, "kind" | "text" | "path"> & Partial<Rule>): Rule {
  const everyFile = { group: "", globs: [], folder: "" };
  return { detail: "", severity: "error", scope: "diff", references: [], line: 1, ...everyFile, ...fields };
}

/** The hunt that `--bugs` asks for. It has the starter's words, so that their dismissals are the same. */
export const BUG_RULE = unwrittenRule({ kind: "bugs", text: "The change brings in no defect", path: "--bugs" });

/** Equal for rules that ask the same, wherever they are written. They may also differ in the `ignored` fields. */
export function identityOf(rule: Rule, ignored: (keyof Rule)[] = []): string {
  const skipped: string[] = ["path", "folder", "line", "formerText", ...ignored];
  const fields = Object.entries(rule).filter(([name, value]) => value !== undefined && !skipped.includes(name));
  return JSON.stringify(fields.sort(([a], [b]) => a.localeCompare(b)));
}

/** Whether the rule's folder and globs take a path. */
export function covers({ globs, folder, onlyPaths }: Rule, path: string): boolean {
  return onlyPaths ? onlyPaths.includes(path) : pathTestOf(globs, folder)(path);
}

/** The rules of a group share their list of globs, and so the answers. */
const pathTestOf = memoizeBy((globs: string[], folder: string) => memoizeByText(globTest(globs, folder)));

/** A bracket with no wildcard holds globs only if it names one of `paths`. "Security (OWASP)" is a title. */
export function globsOf({ bracket }: Heading, folder: string, paths: string[]): string[] {
  // A bare word that happens to be a folder's name, as in "Security (API)", must not limit the group to that folder.
  const namesFile = (name: string) =>
    matchesOf(name.includes("/") ? [name] : [name, `!${name}/`], folder, paths).count > 0;
  return bracket.some(hasWildcard) || bracket.some(namesFile) ? bracket : [];
}

/** Whether `toRules` needs the repository's paths for this file. */
export function needsPaths({ headings }: ParsedRules): boolean {
  return headings.some(({ bracket }) => bracket.length > 0 && !bracket.some(hasWildcard));
}

export function toRules(parsed: ParsedRules, where: { path: string; folder: string }, paths: string[]): Rule[] {
  const groupOf = memoize((heading: Heading) => {
    const globs = globsOf(heading, where.folder, paths);
    const group = globs.length > 0 ? heading.title : heading.text;
    return { group, globs };
  });
  const noHeading = { line: 0, text: "", title: "", bracket: [] };

  return parsed.rules.map(
    ({ heading = noHeading, severity = "error", scope = "diff", references = [], hunt, intent, ...rule }) => ({
      ...rule,
      kind: rule.forbid ? "pattern" : hunt ? "bugs" : "checklist",
      readsIntent: intent && true,
      reach: rule.reach ?? (intent && "change"),
      ...where,
      ...groupOf(heading),
      severity,
      scope,
      references,
    }),
  );
}
