import { resolve } from "node:path";
import { sourceWarnings } from "../core/draft/source-changes";
import type { Choices } from "../core/models/endpoint";
import type { Feature } from "../core/models/usage/log";
import { explanationLines } from "../core/report/explanation";
import { loadAllRules, explainPath } from "../core/review";
import { findWarnings } from "../core/rules";
import { loadSetup } from "../core/setup/setup";
import { colors, count, plain } from "./terminal";

export interface RulesFlags {
  rules?: string;
}

export function setupFor({ rules, ...choices }: RulesFlags & Choices, feature: Feature = "rules-test") {
  return loadSetup(process.cwd(), { choices, feature, rulesPath: rules && resolve(rules) });
}

export async function rulesFor(path: string, flags: RulesFlags): Promise<void> {
  const { project, customRules } = await setupFor(flags);
  const explanation = await explainPath(project, resolve(path), customRules);
  console.log(explanationLines(explanation).map(plain).join("\n"));
}

export async function checkRules(flags: RulesFlags): Promise<void> {
  const { project, customRules } = await setupFor(flags);
  const checklist = await loadAllRules(project, customRules);
  const { rules, files, paths } = checklist;
  const warnings = files.flatMap((file) =>
    findWarnings(file, file.folder, paths).map((it) => ({ ...it, path: file.path })),
  );
  const changed = await sourceWarnings(project, checklist);
  for (const { path, line, column, message, code } of [...warnings, ...changed]) {
    console.log(`${plain(path)}:${line}:${column}  ${colors.yellow("warning")}  ${plain(message)} [${code}]`);
  }
  console.log(
    `${count(rules.length, "rule")} in ${count(files.length, "file")}: no format error, ${count(warnings.length + changed.length, "warning")}.`,
  );
  if (changed.length > 0) {
    console.log("Run kanzaki learn to bring the rules up to date with their sources.");
  }
}
