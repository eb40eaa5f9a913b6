import { resolve } from "node:path";
import { existsSync } from "node:fs";
import { listChange, pathOfNamed } from "../../git/change";
import type { Project } from "../../git/repository";
import { covers, needsModel, type CustomRules, type Rule } from "../../rules";
import { KanzakiError } from "../../system/error";
import { backgroundFor } from "../requests/question";
import { needsReading } from "./classify";
import { selectFrom } from "./select";
import type { SkipReason } from "./skip-reasons";
import { t } from "@vscode/l10n";

export interface Explanation {
  path: string;
  /** Why a review would not read the file. */
  skip: SkipReason | undefined;
  /** The rules that take the path. For a skipped file, those that still read it. */
  rules: Rule[];
  context: string[];
}

/** Which rules apply to a path, and whether it is reviewed at all. The file need not exist yet. */
export async function explainPath(project: Project, name: string, customRules?: CustomRules): Promise<Explanation> {
  const absolute = resolve(project.root, name);
  const path = pathOfNamed(project.root, absolute);
  const entries = existsSync(absolute)
    ? (await listChange(project, { kind: "files", paths: [absolute] })).entries
    : [{ path, status: "present" as const, kind: "file" as const }];
  const selection = await selectFrom({ entries, side: "disk" }, { project, customRules });

  const [file] = selection.files;
  if (file?.path !== path) {
    throw new KanzakiError("bad-input", t`${name} is a folder. Name a file in it.`);
  }
  const isReadBy = (rule: Rule) =>
    !file.skip || file.skip === "secret" || (!needsModel(rule) && needsReading(file, selection.checklist));
  const rules = selection.checklist.rules.filter((rule) => covers(rule, path) && isReadBy(rule));
  const context = [...new Set(rules.flatMap((rule) => backgroundFor(rule, [file], selection)))];
  return { path, skip: file.skip ?? (rules.length === 0 ? "no-rule" : undefined), rules, context };
}
