import { t } from "@vscode/l10n";
import { loadAllRules } from "../review";
import { KanzakiError } from "../system/error";
import { replay, type Replay, type ReplayOptions } from "./replay";

/** The rules on `lines` of a rules file whose `text` may be unsaved. */
export interface RulesToReplay {
  path: string;
  text: string;
  lines: number[];
}

export async function replayWritten(
  written: RulesToReplay,
  options: Omit<ReplayOptions, "checklist">,
): Promise<Replay> {
  const checklist = await loadAllRules(options.project, options.customRules, false, written);
  const rules = checklist.rules.filter(({ path, line }) => path === written.path && written.lines.includes(line));
  if (rules.length === 0) {
    throw new KanzakiError(
      "no-rules",
      t`Reviews do not use that rule. It was just edited, or its file is not in effect.`,
    );
  }
  return replay({ ...options, checklist: { ...checklist, rules } });
}
