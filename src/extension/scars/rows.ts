import { basename, posix } from "node:path";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Answer, Scar } from "../../core/scars";
import { answerText, changeSummary } from "../../core/scars/answer-wording";
import { groupBy } from "../../core/system/group-by";
import { isChanged } from "../../core/text/compare-lines";
import { oneLine } from "../../core/text/printable";
import type { Services } from "../services";
import { openAt, uriOf } from "../uris";
import { group, type Row } from "../view/tree-item";
import type { AnswerHint } from "./threads";
import { APPEARANCE, notesOn } from "./appearance";
import type { ScarHint } from "./commands";
import { fileOf } from "./documents";

/** A row that names a scar or an answer gets its menu. */
export type ScarRow = Row & Partial<ScarHint & AnswerHint>;

type RowServices = Pick<Services, "repositories" | "scars">;
type ScarWithNote = Scar & { note?: string };

const MAX_CHANGED_LINES = 6;

/** The Scars view: files with their open scars, then the latest answers. */
export async function scarRows(services: RowServices): Promise<ScarRow[]> {
  const roots = services.repositories.withGit();
  const all = await Promise.all(roots.map(async (root) => ({ root, rows: await rowsIn(services, root) })));
  return all.flatMap(({ root, rows }) =>
    roots.length === 1 || rows.length === 0
      ? rows
      : { key: root, label: basename(root), icon: ["repo"], children: rows, open: true },
  );
}

async function rowsIn(services: RowServices, root: string): Promise<ScarRow[]> {
  const { answered = [], failure } = services.scars.inRepository(root) ?? {};
  if (failure !== undefined) {
    return [{ label: failure, icon: ["warning", "problemsWarningIcon.foreground"] }];
  }
  const files = [...(await openByFile(services, root))].filter(([, scars]) => scars.length > 0);
  const answers = group(t`Answered`, "comment-discussion", answered, (answer) => answerRow(root, answer));
  return [
    ...files.map(([path, scars]): Row => ({
      key: path,
      label: posix.basename(path),
      description: path.includes("/") ? posix.dirname(path) : undefined,
      icon: ["file"],
      children: scars.map((scar) => scarRow(root, scar)),
      open: true,
    })),
    ...answers.map((row) => ({ ...row, open: true })),
  ];
}

/** For a file with unsaved edits, this lists the scars in its buffer and also those that are only on disk. */
async function openByFile({ repositories, scars }: RowServices, root: string): Promise<Map<string, ScarWithNote[]>> {
  const byFile: Map<string, ScarWithNote[]> = groupBy(scars.inRepository(root)?.open ?? [], ({ path }) => path);
  for (const document of vscode.workspace.textDocuments.filter(
    ({ uri, isDirty }) => isDirty && uri.scheme === "file",
  )) {
    const file = fileOf(repositories, document.uri);
    if (file?.repository.root === root) {
      const [saved, buffered] = [scars.inFile(file), await scars.inDocument(document)];
      const isAmong = (others: Scar[], scar: Scar) => others.some(({ id }) => id === scar.id);
      byFile.set(file.path, [
        ...buffered.map((scar) => (isAmong(saved, scar) ? scar : { ...scar, note: t`waits for a save` })),
        ...saved.filter((scar) => !isAmong(buffered, scar)).map((scar) => ({ ...scar, note: t`only on disk` })),
      ]);
    }
  }
  return byFile;
}

function scarRow(root: string, scar: ScarWithNote): ScarRow {
  const { id, path, line, kind, text, quote, origin, note = [] } = scar;
  const { icon, color, name } = APPEARANCE[kind];
  return {
    key: id,
    label: text,
    description: [t`line ${line}`, notesOn(scar), note].flat().join(" · "),
    detail: [name(), quote].filter(Boolean).join("\n"),
    icon: origin === "user" ? [icon, color] : [origin === "commit" ? "git-commit" : "hubot", "disabledForeground"],
    command: openAt(uriOf(root, path), line),
    root,
    path,
    scarId: id,
  };
}

/** Each of its rows opens the diff since the scar, and can reopen the scar. */
function answerRow(root: string, answer: Answer): ScarRow {
  const { id, path, line, kind, text, quote, change, isUnreverted } = answer;
  const hint: AnswerHint = { root, answerId: id };
  const shared = { ...hint, command: { title: "", command: "kanzaki.showAnswer", arguments: [hint] } };
  const warning: Row["icon"] = ["warning", "problemsWarningIcon.foreground"];
  const changed = change?.lines.filter(isChanged).slice(0, MAX_CHANGED_LINES) ?? [];
  const children: Row[] = [
    { label: oneLine(answerText(answer)), icon: ["reply"] },
    { label: changeSummary(answer), icon: isUnreverted ? warning : ["diff"] },
    ...changed.map((it): Row => ({
      label: it.text.trim(),
      icon: it.kind === "added" ? ["add", "charts.green"] : ["remove", "charts.red"],
    })),
  ];
  return {
    ...hint,
    key: id,
    label: text,
    description: `${posix.basename(path)}:${line}`,
    detail: quote,
    icon: isUnreverted ? warning : [APPEARANCE[kind].icon],
    children: children.map((row) => ({ ...row, ...shared })),
    open: true,
  };
}
