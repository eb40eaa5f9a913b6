import { basename, posix } from "node:path";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { ScarRecord } from "../../core/scars/records";
import type { Scar } from "../../core/scars/scar";
import { groupBy } from "../../core/system/group-by";
import { oneLine } from "../../core/system/text";
import type { Services } from "../services";
import { openAt, uriOf } from "../uris";
import { group, type Row } from "../view/row";
import type { ScarHint } from "./commands";
import { fileOf } from "./documents";
import { LOOKS, notesOn } from "./looks";

/** A row with a hint gets the menu of a scar. */
export type ScarRow = Row & Partial<ScarHint>;

type Noted = Scar & { note?: string };

const MOST_ANSWERS = 20;

/** The Scars view: files with their open scars, then the latest answers. */
export async function scarRows(services: Services): Promise<ScarRow[]> {
  const roots = services.repositories.withGit();
  const all = await Promise.all(roots.map(async (root) => ({ root, rows: await rowsIn(services, root) })));
  return all.flatMap(({ root, rows }) =>
    roots.length === 1 || rows.length === 0
      ? rows
      : { key: root, label: basename(root), icon: ["repo"], children: rows, open: true },
  );
}

async function rowsIn(services: Services, root: string): Promise<ScarRow[]> {
  const { answered = [], failure } = services.scars.in(root) ?? {};
  if (failure !== undefined) {
    return [{ label: failure, icon: ["warning", "problemsWarningIcon.foreground"] }];
  }
  const files = [...(await openByFile(services, root))].filter(([, scars]) => scars.length > 0);
  const answers = answered.slice(0, MOST_ANSWERS).map((record) => answerRow(root, record));
  return [
    ...files.map(([path, scars]): Row => ({
      key: path,
      label: posix.basename(path),
      description: path.includes("/") ? posix.dirname(path) : undefined,
      icon: ["file"],
      children: scars.map((scar) => scarRow(root, scar)),
      open: true,
    })),
    ...group(t`Answered`, "comment-discussion", answers).map((row) => ({ ...row, open: true })),
  ];
}

/** A file with unsaved edits has the scars of its buffer, and those that an agent still sees on disk. */
async function openByFile({ repositories, scars }: Services, root: string): Promise<Map<string, Noted[]>> {
  const byFile: Map<string, Noted[]> = groupBy(scars.in(root)?.open ?? [], ({ path }) => path);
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

function scarRow(root: string, scar: Noted): ScarRow {
  const { id, path, line, kind, text, quote, origin, note = [] } = scar;
  const { icon, color, name } = LOOKS[kind];
  return {
    key: id,
    label: text,
    description: [t`line ${line}`, notesOn(scar), note].flat().join(" · "),
    detail: [name(), quote].filter(Boolean).join("\n"),
    icon: origin === "commit" ? ["git-commit", "disabledForeground"] : [icon, color],
    command: openAt(uriOf(root, path), line),
    root,
    path,
    scarId: id,
  };
}

function answerRow(root: string, { id, path, kind, text, anchor, quote, answer = "" }: ScarRecord): Row {
  const reply = {
    label: oneLine(answer),
    icon: ["reply"],
    command: openAt(uriOf(root, path), anchor.line),
  } satisfies Row;
  return {
    key: id,
    label: text,
    description: `${posix.basename(path)}:${anchor.line}`,
    detail: quote,
    icon: [LOOKS[kind].icon],
    children: [reply],
    open: true,
  };
}
