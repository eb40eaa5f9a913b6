import { t } from "@vscode/l10n";
import { isTypoOf } from "./typos";

/** Every tag. A rule may have only one of the tags that set the same field. */
export const TAGS = {
  "!error": { sets: "severity", meaning: () => t`Breaking the rule blocks the commit. This is the default.` },
  "!warn": { sets: "severity", meaning: () => t`Breaking the rule is reported, and never blocks the commit.` },
  "@diff": { sets: "scope", meaning: () => t`Only what the change brings in can break the rule. This is the default.` },
  "@state": {
    sets: "scope",
    meaning: () =>
      t`Each changed file is judged whole, so an old violation counts too. Files named in a bracket after the tag are read alongside, changed or not.`,
  },
  "@file": {
    sets: "reach",
    meaning: () => t`Each file is judged alone, so a later review asks only about the files that changed again.`,
  },
  "@change": {
    sets: "reach",
    meaning: () => t`The whole change is judged together, for a rule that ties one file to another.`,
  },
  "@forbid": {
    sets: "forbid",
    meaning: () => t`Any added line that matches the pattern breaks the rule. It runs locally, with no model.`,
  },
  "@when": {
    sets: "when",
    meaning: () => t`The rule applies only to files in which a changed line matches the pattern.`,
  },
  "@bugs": {
    sets: "hunt",
    meaning: () =>
      t`The model hunts for any defect that the change brings in, and verifies each. Only serious ones count.`,
  },
  "@intent": {
    sets: "intent",
    meaning: () => t`The rule reads what the change is for, such as its commit message. With none, it does not apply.`,
  },
} as const;

export type TagName = keyof typeof TAGS;

export const TAG_NAMES = Object.keys(TAGS) as TagName[];

export function isTagName(word: string): word is TagName {
  return word in TAGS;
}

/** The tag that a word is a typo of: it differs in letter case, by one letter, or by two swapped letters. */
export function tagNear(written: string): TagName | undefined {
  const word = written.toLowerCase();
  // A rule may start with a word such as "@bug" or "@indent", which is near one of these.
  return TAG_NAMES.filter((name) => name !== "@bugs" && name !== "@intent").find((name) => isTypoOf(word, name));
}
