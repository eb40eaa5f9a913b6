import { confine } from "../../system/files";
import { writeIfMissing } from "../../storage/write";
import { RULES_PATH } from "../checklist";
import { starterText, type StarterName } from "./starters";

const GITIGNORE_PATH = ".kanzaki/.gitignore";

/** Creates whichever of the two starter files is missing, and says for each whether it did. */
export function initRules(root: string, starter: StarterName, paths: string[]): { path: string; created: boolean }[] {
  return [
    { path: RULES_PATH, created: writeIfMissing(confine(root, RULES_PATH), starterText(starter, paths)) },
    { path: GITIGNORE_PATH, created: ignoreFeedbackFiles(root) },
  ];
}

export function ignoreFeedbackFiles(root: string): boolean {
  return writeIfMissing(confine(root, GITIGNORE_PATH), "reviews/\n");
}
