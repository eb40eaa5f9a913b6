import { setImmediate as nextTurn } from "node:timers/promises";
import type { SelectedFile } from "../review";
import { LINTED, type Lint } from "./eslint";
import { unscored, type StageFinding, type Stage } from "./stage";

const ERROR = 2;

/** An error costs 5 points, and a warning 1. */
export async function staticReview(files: SelectedFile[], lint: Lint): Promise<Stage> {
  const sources = files.filter(({ path }) => LINTED.test(path));
  if (sources.length === 0) {
    return unscored("The app has no JavaScript or TypeScript file.");
  }

  const findings: StageFinding[] = [];
  let penalty = 0;
  for (const { path, lines } of sources) {
    // ESLint is synchronous, so let the other two reviews run between files.
    await nextTurn();
    const texts = lines.map(({ text }) => text);
    for (const { ruleId, message, line, severity } of lint(path, texts.join("\n"))) {
      const topic = ruleId ?? "syntax";
      findings.push({ text: `${message} (${topic})`, topic, path, line, quote: texts[line - 1]?.trim().slice(0, 240) });
      penalty += severity === ERROR ? 5 : 1;
    }
  }
  return { score: Math.max(0, 100 - penalty), findings };
}
