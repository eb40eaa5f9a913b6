import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { hasErrno } from "../system/error";
import { confine } from "../system/files";
import { RULES_PATH } from "./checklist";
import { STARTERS, type StarterName } from "./starters/starters";

const GITIGNORE_PATH = ".kanzaki/.gitignore";

/** Creates whichever of the two starter files is missing, and says for each whether it did. */
export function initRules(root: string, starter: StarterName = "code"): { path: string; created: boolean }[] {
  return [
    { path: RULES_PATH, created: createIfMissing(root, RULES_PATH, STARTERS[starter].text) },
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
