import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { FixAllRequest, Unfixed } from "../../core/fix/fix-all";
import type { Usage } from "../../core/models/asker";
import { formatUsd } from "../../core/models/usage/prices";
import { locationOf } from "../../core/report/wording";
import { printable } from "../../core/text/printable";
import { registerCommands, warn } from "../command";
import { requireModel } from "../model/require-model";
import type { ModelServices } from "../model/services";
import { withCancellableProgress } from "../progress";
import type { RootHint } from "../repositories";
import type { Services } from "../services";
import { uriOf } from "../uris";
import { findingAtCursor, type FindingHint } from "./actions";
import { FixPreview } from "./fix-preview";

type FixServices = ModelServices & Pick<Services, "log" | "placements" | "repositories" | "results">;

export function registerFix(services: FixServices): vscode.Disposable {
  const { log, placements, repositories, results } = services;
  const preview = new FixPreview();

  async function fix({ root, finding }: FindingHint = findingAtCursor(services)): Promise<void> {
    const { range } = await placements.requireCurrent(root, finding);
    await propose(root, t`Asking for a fix…`, { findings: [{ ...finding, line: range.start.line + 1 }] });
  }

  async function fixAll(hint: RootHint): Promise<void> {
    const candidates = results.all().filter(({ findings }) => findings.length > 0);
    const root = candidates.length > 1 ? await repositories.pick(hint) : candidates[0]?.root;
    const result = candidates.find((it) => it.root === root);
    if (result) {
      const { findings, reviewedLines } = result;
      await propose(result.root, t`Asking for fixes…`, { findings, reviewedLines });
    } else if (root ?? candidates.length === 0) {
      throw new Error(t`There are no findings to fix. Review a change first.`);
    }
  }

  async function propose(root: string, title: string, wanted: Pick<FixAllRequest, "findings" | "reviewedLines">) {
    const setup = await requireModel(services, root, "fix");
    if (!setup) {
      return;
    }
    const { proposeFixes } = await import("../../core/fix/fix-all");
    const fixes = await withCancellableProgress(title, (signal, onProgress) =>
      proposeFixes({ ...setup, ...wanted, read: (path) => textOf(root, path), signal, onProgress }),
    );
    if (!fixes) {
      return;
    }
    reportUnfixed(fixes.unfixed, wanted.findings.length);
    if (fixes.files.length > 0) {
      const proposals = fixes.files.map((file) => ({ ...file, uri: uriOf(root, file.path) }));
      await preview.show(proposals, describeCost(fixes.usage));
    }
  }

  function reportUnfixed(unfixed: Unfixed[], total: number): void {
    const lines = unfixed.map(({ finding, reason }) => printable(`${locationOf(finding)}: ${reason}`));
    lines.forEach((line) => log.warn(line));
    if (unfixed[0] && total === 1) {
      warn(unfixed[0].reason);
    } else if (lines[0]) {
      const showAll = { title: t`Show Log`, command: "kanzaki.showLog" };
      warn(t`No fix for ${unfixed.length} of ${total} findings. ${lines[0]}`, showAll);
    }
  }

  return vscode.Disposable.from(
    registerCommands(log, {
      "kanzaki.fix": fix,
      "kanzaki.fixAll": fixAll,
      "kanzaki.applyFix": () => preview.apply(),
      "kanzaki.discardFix": () => preview.close(),
    }),
    preview,
  );
}

/** With its unsaved edits. */
async function textOf(root: string, path: string): Promise<string> {
  const document = await vscode.workspace.openTextDocument(uriOf(root, path)).then(undefined, () => {
    throw new Error(t`${path} is not a text file in the working tree. Fix it by hand.`);
  });
  const text = document.getText();
  if (text.includes("\uFFFD")) {
    throw new Error(
      t`${path} is not shown in its own encoding, so an edit would damage it. Reopen it with that encoding.`,
    );
  }
  return text;
}

function describeCost({ usd, inputTokens, outputTokens }: Usage): string {
  const tokens = (inputTokens + outputTokens).toLocaleString(vscode.env.language);
  return `(${usd === undefined ? t`${tokens} tokens` : formatUsd(usd)})`;
}
