import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { requireRepository } from "../../core/git/repository";
import type { Occurrence } from "../../core/learn/complaints";
import { describeComplaint, describeWithheld } from "../../core/learn/wording";
import { warn } from "../command";
import { requireModel } from "../model/require-model";
import type { ModelServices } from "../model/services";
import { plainText } from "../plain-text";
import { withCancellableProgress } from "../progress";
import type { RootHint } from "../repositories";
import type { Services } from "../services";
import { lendModel } from "../worker/lend-model";
import { complaintAt, type ComplaintHint } from "./complaint";
import { updateRules } from "./draft";
import { offer } from "./offer";

export type LearnServices = ModelServices & Pick<Services, "placements" | "scars" | "thread">;

export async function learnFromHistory(services: LearnServices, hint: RootHint): Promise<void> {
  await learnAndOffer(services, await services.repositories.pick(hint), t`Learning from history…`);
}

export async function makeRule(services: LearnServices, hint?: ComplaintHint | vscode.Uri): Promise<void> {
  const complaint = await complaintAt(services, hint instanceof vscode.Uri ? undefined : hint);
  await learnAndOffer(services, complaint?.root, t`Writing and testing a rule…`, complaint?.occurrences);
}

async function learnAndOffer(
  services: LearnServices,
  root: string | undefined,
  title: string,
  occurrences?: Occurrence[],
): Promise<void> {
  const setup = root === undefined ? undefined : await requireModel(services, root, "learn");
  if (!setup) {
    return;
  }
  const hadUpdate = occurrences ? false : await updateRules(services, setup);
  if (hadUpdate === undefined) {
    return;
  }
  const { input, callbacks } = lendModel(setup);
  const learning = await withCancellableProgress(title, (signal, onProgress) =>
    services.thread.run("learn", { ...input, occurrences }, { signal, onProgress, ...callbacks }),
  );
  if (!learning) {
    return;
  }

  const { proposals, withheld, waiting } = learning;
  withheld.forEach((tested) => warn([describeWithheld(tested), ...tested.problems].join(" ")));
  if (proposals.length > 0) {
    await offer(requireRepository(setup.project), proposals);
  } else if (withheld.length === 0 && occurrences) {
    warn(t`The model wrote no rule for this. Select the lines, run Make This a Rule, and say what is wrong.`);
  } else if (withheld.length === 0 && !hadUpdate) {
    const once = waiting[0] ? t`No rule yet for: ${describeComplaint(waiting[0])}` : "";
    const message = t`Nothing to propose. It takes two like scars or dismissals, or Make This a Rule.`;
    void vscode.window.showInformationMessage(plainText(`${message} ${once}`));
  }
}
