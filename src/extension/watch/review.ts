// The live view's keys for reviewing, and for going through what is left to read.
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { nothingUnread, type ChangedFile, type Live } from "../../core/watch";
import type { ReviewRequest } from "../results";
import type { Services } from "../services";
import { lineOf, placeInDiff } from "./findings";

type ReviewServices = Pick<Services, "results" | "thread">;

/** A second press does not start again, which would pay twice for the answers that are on their way. */
export async function review({ watch }: Live, { results }: ReviewServices, command: string): Promise<void> {
  const request: ReviewRequest = { root: watch.repository.root, source: watch.source };
  const latest = results.get(request.root);
  if (latest?.progress && latest.source.kind === request.source.kind) {
    say(t`A review is running. Cancel it in the Review view.`);
  } else {
    await vscode.commands.executeCommand(command, request);
  }
}

/** A finding whose line was edited awaits the next review, so it is no stop. */
export async function seekUnread(live: Live, services: ReviewServices): Promise<void> {
  const stopsIn = async (file: ChangedFile) =>
    (await placeInDiff(services, live.watch.repository.root, file)).filter(({ edited }) => !edited).map(lineOf);
  if (!(await live.seekUnread(stopsIn))) {
    say(nothingUnread());
  }
}

export async function seekFinding(live: Live, services: ReviewServices, direction: 1 | -1): Promise<void> {
  const { root } = live.watch.repository;
  const stopsIn = async (file: ChangedFile) => (await placeInDiff(services, root, file)).map(lineOf);
  if (!(await live.seek(stopsIn, direction))) {
    say(services.results.get(root) ? t`No finding is in a diff.` : t`Review the changes first.`);
  }
}

function say(message: string): void {
  vscode.window.setStatusBarMessage(`$(info) ${message}`, 4000);
}
