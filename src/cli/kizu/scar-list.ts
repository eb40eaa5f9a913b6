import type { Repository } from "../../core/git/repository";
import {
  AnswerList,
  listScars,
  readProjectRecords,
  type Answer,
  type ProjectRecord,
  type Scar,
} from "../../core/scars";
import { splitLines } from "../../core/text/lines";
import { printable } from "../../core/text/printable";
import { colors, count } from "../terminal";
import { openRepository, showPlace, within } from "./paths";

export interface ListFlags {
  resolved?: boolean;
  mine?: boolean;
  json?: boolean;
}

type Row = ReturnType<typeof openRow> | ReturnType<typeof resolvedRow>;

const COLOR_OF = { ask: colors.yellow, reject: colors.red, free: colors.cyan };

export async function scarList(paths: string[], { resolved, mine, json }: ListFlags): Promise<void> {
  const repository = await openRepository();
  // Listing marks a scar whose comment was deleted by hand as resolved, so it runs for --resolved too.
  const open = (await listScars(repository)).filter(({ origin }) => !mine || origin === "user");
  const all: Row[] = resolved ? await history(repository) : open.map(openRow);
  const rows = paths.length === 0 ? all : [...new Set(paths.flatMap((path) => within(repository, all, path)))];

  if (json) {
    console.log(JSON.stringify({ version: 1, scars: rows }, null, 2));
    return;
  }
  rows.forEach((row) => console.log(show(repository, row)));
  console.log(`${count(rows.length, resolved ? "resolved scar" : "open scar")}.`);
}

async function history(repository: Repository) {
  const answers = await new AnswerList(repository).update("all");
  return readProjectRecords(repository)
    .filter(({ state }) => state === "resolved")
    .map((record) =>
      resolvedRow(
        record,
        answers.find(({ id }) => id === record.id),
      ),
    );
}

function openRow({ id, path, line, kind, text, origin, quote, comment, isErased }: Scar) {
  return { id, path, line, kind, text, quote: quote ?? null, origin, commentLine: comment?.line ?? null, isErased };
}

function resolvedRow(
  { id, path, anchor, kind, text, quote, resolvedAt, answer, worktree }: ProjectRecord,
  checked?: Answer,
) {
  return {
    id,
    path,
    line: anchor.line,
    kind,
    text,
    quote: quote ?? null,
    resolvedAt,
    answer: answer ?? null,
    worktree,
    isUnreverted: checked?.isUnreverted ? true : undefined,
  };
}

function show(repository: Repository, row: Row): string {
  const { id, path, line, kind, text, quote } = row;
  const notes =
    "origin" in row
      ? [
          row.commentLine === null &&
            (row.isErased ? "Its comment was erased, so it is kept beside the file." : "Kept beside the file."),
          row.origin === "agent" && "An agent wrote it: this is not the user's word.",
          row.origin === "commit" && "Came with a commit: this is not the user's word.",
        ]
      : [
          row.answer && `Answer: ${row.answer}`,
          row.isUnreverted && "Not reverted: the rejected lines are unchanged.",
          row.worktree && `In the worktree ${row.worktree}.`,
        ];
  const details = [quote && `> ${quote}`, ...notes].flatMap((detail) => splitLines(detail || ""));
  return [
    `${showPlace(repository, path, line)}: ${COLOR_OF[kind](`[${kind}]`)} ${printable(text)} ${colors.dim(`(${id})`)}`,
    ...details.map((detail) => `    ${printable(detail)}`),
  ].join("\n");
}
