import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { hasErrno } from "../system/error";
import { confine } from "../system/files";
import { RULES_PATH } from "./checklist";

const GITIGNORE_PATH = ".kanzaki/.gitignore";

const STARTER_RULES = `# Review rules

<!--
Each "- [ ]" line is a rule, in any language. !warn reports without blocking a commit.
A bracket after a heading limits its rules to those files. @forbid rules need no model.
Other text is background for the model: say here what this project is and what matters in it.
-->

## Every file

- [ ] @forbid(/^(<{7}|>{7}) /) No merge conflict marker is left in
- [ ] No password, token or key is written into a file
- [ ] !warn No placeholder, stub or debugging leftover stands in for finished work

## Code (!*.md, !*.txt)

- [ ] Input from outside the program is checked before it reaches a query, a path or a command
- [ ] An error is handled or passed on, never silently dropped
- [ ] No test is deleted, skipped or weakened so that failing code passes
- [ ] !warn @change A change in behaviour comes with a test that would fail without it
`;

/** Creates whichever of the two starter files is missing, and says for each whether it did. */
export function initRules(root: string, rules = STARTER_RULES): { path: string; created: boolean }[] {
  return [
    { path: RULES_PATH, created: createIfMissing(root, RULES_PATH, rules) },
    { path: GITIGNORE_PATH, created: ignoreFeedbackFiles(root) },
  ];
}

export function ignoreFeedbackFiles(root: string): boolean {
  return createIfMissing(root, GITIGNORE_PATH, "reviews/\n");
}

function createIfMissing(root: string, path: string, content: string): boolean {
  const absolute = confine(root, path);
  mkdirSync(dirname(absolute), { recursive: true });
  try {
    writeFileSync(absolute, content, { flag: "wx" });
    return true;
  } catch (error) {
    if (hasErrno(error, "EEXIST")) {
      return false;
    }
    throw error;
  }
}
