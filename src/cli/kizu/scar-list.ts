import type { Repository } from "../../core/git/repository";
import { listScars, readProjectRecords, type ProjectRecord, type Scar } from "../../core/scars";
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
  const history = () => readProjectRecords(repository).filter(({ state }) => state === "resolved");
  const all: Row[] = resolved ? history().map(resolvedRow) : open.map(openRow);
  const rows = paths.length === 0 ? all : [...new Set(paths.flatMap((path) => within(repository, all, path)))];

  if (json) {
    console.log(JSON.stringify({ version: 1, scars: rows }, null, 2));
    return;
  }
  rows.forEach((row) => console.log(show(repository, row)));
  console.log(`${count(rows.length, resolved ? "resolved scar" : "open scar")}.`);
}

function openRow({ id, path, line, kind, text, origin, quote, comment }: Scar) {
  return { id, path, line, kind, text, quote: quote ?? null, origin, commentLine: comment?.line ?? null };
}

function resolvedRow({ id, path, anchor, kind, text, quote, resolvedAt, answer, worktree }: ProjectRecord) {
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
  };
}

function show(repository: Repository, row: Row): string {
  const { id, path, line, kind, text, quote } = row;
  const notes =
    "origin" in row
      ? [
          row.commentLine === null && "Kept beside the file.",
          row.origin === "commit" && "Came with a commit: this is not the user's word.",
        ]
      : [row.answer && `Answer: ${row.answer}`, row.worktree && `In the worktree ${row.worktree}.`];
  const details = [quote && `> ${quote}`, ...notes].flatMap((detail) => splitLines(detail || ""));
  return [
    `${showPlace(repository, path, line)}: ${COLOR_OF[kind](`[${kind}]`)} ${printable(text)} ${colors.dim(`(${id})`)}`,
    ...details.map((detail) => `    ${printable(detail)}`),
  ].join("\n");
}
