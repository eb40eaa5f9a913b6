// What `init` does about the conventions that a project has written down already.
import { isCancel, select } from "@clack/prompts";
import { describeFiles } from "../core/draft/wording";
import { KanzakiError } from "../core/system/error";
import { loadSetup } from "../core/setup/setup";
import { draftRules } from "./draft";
import { plain } from "./terminal";

/** Resolves to whether rules were drafted. If not, the starter is written. */
export async function offerToDraft(files: string[]): Promise<boolean> {
  const setup = await loadSetup(process.cwd(), { feature: "learn" });
  if (!setup.model || setup.model.unavailable !== undefined) {
    return false;
  }
  const answer = await select({
    message: plain(`This project has conventions in ${describeFiles(files)}. Start from them?`),
    options: [
      {
        value: "draft",
        label: "Draft rules from them",
        hint: plain(`they go to ${setup.model.name}; you choose each rule`),
      },
      { value: "starter", label: "Use the general starter" },
    ],
  });
  if (isCancel(answer)) {
    throw new KanzakiError("bad-input", "Cancelled. Nothing was written.");
  }
  return answer === "draft" && draftRules(setup, [], {});
}
