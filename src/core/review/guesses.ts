// A few words do not tell one legacy encoding from another, so a review says when it had to guess.
import { t } from "@vscode/l10n";
import { guessedEncodingOf } from "../git/content";
import { currentLines } from "../git/lines";
import type { Rule } from "../rules/rule";
import { groupBy } from "../system/group-by";
import { isSubject, type SelectedFile } from "./file";
import type { Unchecked } from "./question";
import type { Selection } from "./select";

const NOT_ASCII = /\P{ASCII}/u;
const SEEKS_NOT_ASCII = /\P{ASCII}|\\[pPux]/u;

/** A pattern that looks beyond ASCII can find a fault in guessed text, but cannot pass it. */
export function guesses({ checklist, files }: Selection): { unchecked: Unchecked[]; notices: string[] } {
  const guessed = files.filter((file) => !file.skip && guessedEncodingOf(file.lines));
  const unchecked = checklist.rules.flatMap((rule) => {
    const doubtful = guessed.filter((file) => dependsOnGuess(rule, file));
    const reason = t`Its pattern depends on an encoding that was guessed. Name the encoding in .gitattributes, or save the file as UTF-8.`;
    return doubtful.length > 0 ? { rule, files: doubtful, reason } : [];
  });
  const notices = [...groupBy(guessed, (file) => guessedEncodingOf(file.lines) ?? "")].map(([name, group]) => {
    const paths = [...group.slice(0, 5).map((file) => file.path), ...(group.length > 5 ? ["…"] : [])].join(", ");
    return t`Not UTF-8, and read as ${name} by a guess: ${paths}. Name the encoding in .gitattributes, as in "*.txt encoding=Shift_JIS".`;
  });
  return { unchecked, notices };
}

function dependsOnGuess(rule: Rule, file: SelectedFile): boolean {
  const pattern = `${rule.forbid?.literal ?? ""}${rule.when?.literal ?? ""}`;
  const judged = currentLines(file.lines).filter(({ kind }) => kind === "added" || rule.scope === "state");
  return (
    SEEKS_NOT_ASCII.test(pattern) &&
    isSubject(file, { ...rule, when: undefined }) &&
    judged.some(({ text }) => NOT_ASCII.test(text))
  );
}
