// A dismissal keeps only its line. The change that it was part of is looked up in git.
import { diff, type Side } from "../../git/diff";
import { listChange, type Change } from "../../git/change";
import { literal } from "../../git/list";
import { emptyTree, requireRepository, type Project, type Repository } from "../../git/repository";
import { runGit } from "../../git/run";
import type { CustomRules } from "../../rules";
import { hasMarker } from "../../scars/marker";
import { isChanged, type DiffLine } from "../../text/compare-lines";
import { splitLines } from "../../text/lines";
import { escaped } from "../context/patterns";
import { blockOpeners } from "../context/source-file";
import { anchorsOf, isSameLine } from "../findings/anchors";
import { placeOfLine } from "../findings/finding";
import { selectFrom } from "../select/select";
import { shareableLines } from "../select/selected-file";
import type { Dismissible } from "./dismissals";

const MAX_COMMITS = 10;
/** On each side of the line: how far its run of changed lines is followed, and how many more lines are shown. */
const RUN_LINES = 8;
const CONTEXT_LINES = 3;
/** A change with a longer line than this is data, and makes no example. */
const LONGEST_LINE = 500;
const MARKS = { added: "+", removed: "-", kept: " " };

/** The lines of a diff around a finding, with secrets masked. Nothing if no change of its line is found. */
export async function changeAround(
  { project, customRules }: { project: Project; customRules?: CustomRules },
  { path, quote, place, anchors }: Dismissible,
): Promise<string[] | undefined> {
  if (path === undefined || !quote) {
    return undefined;
  }
  // A removed line has no anchors. So with them, a later change that removes the line is not the one.
  const mayBeFlagged = (line: DiffLine) => (anchors ? line.kind === "added" : isChanged(line));
  for await (const change of likelyChanges(requireRepository(project), path, quote)) {
    const entries = change.entries.filter((entry) => entry.path === path);
    const [file] = (await selectFrom({ ...change, entries }, { project, customRules, mayBeEmpty: true })).files;
    const isFlagged = (line: DiffLine) =>
      file && mayBeFlagged(line) && (placeOfLine(file, line) === place || isSameLine(anchors, anchorsOf(file, line)));
    const index = file?.lines.findIndex(isFlagged) ?? -1;
    if (file && !file.skip && index >= 0) {
      const rows = diffAround(shareableLines(file), index);
      return rows.every(({ length }) => length <= LONGEST_LINE) ? rows : undefined;
    }
  }
  return undefined;
}

/** What is not committed, and then the latest commits that added or removed such a line. */
async function* likelyChanges(repository: Repository, path: string, quote: string): AsyncGenerator<Change> {
  const { git, root } = repository;
  for (const kind of ["staged", "working-tree"] as const) {
    // It fails during a merge conflict, when the commits may still have the line.
    yield await listChange({ root, repository }, { kind }).catch((): Change => ({ entries: [], side: "disk" }));
  }

  const form = ["--format=%H %P", "--no-show-signature", "--no-textconv", "--no-patch", `-${MAX_COMMITS}`];
  const revisions = ["--full-history", "--ignore-missing", "HEAD", "--branches", "--remotes"];
  const search = `-G${escaped(longestPlainPart(quote)) || "."}`;
  for (const line of splitLines(await runGit(git, ["log", ...form, search, ...revisions, "--", literal(path)]))) {
    const [commit = "", parent] = line.trim().split(" ");
    const base = parent ?? emptyTree(commit.length === 40 ? "sha1" : "sha256");
    const side: Side = { tree: commit };
    yield { base, side, entries: await diff(git, base, side) };
  }
}

/** A quote may be cut short or masked, and its file may be in another encoding. */
function longestPlainPart(quote: string): string {
  return quote.split(/[^ -~]|\[masked [^\]]*\]/).reduce((a, b) => (b.length > a.length ? b : a));
}

/** The line's run of changes, the lines beside it, and the lines that open the blocks that it stands in. */
function diffAround(lines: DiffLine[], index: number): string[] {
  const reach = (side: DiffLine[]) => [...side, undefined].findIndex((it) => !it || !isChanged(it)) + CONTEXT_LINES;
  const first = index - reach(lines.slice(Math.max(0, index - RUN_LINES), index).reverse());
  const last = index + reach(lines.slice(index + 1, index + 1 + RUN_LINES));
  const texts = lines.map(({ text }) => text);
  const openers = new Set(blockOpeners(texts, index + 1, 1).map(({ start }) => start - 1));

  const shown = [...lines.entries()].filter(([at]) => openers.has(at) || (at >= first && at <= last));
  return shown.flatMap(([at, { kind, text }], position) => [
    ...(at > (shown[position - 1]?.[0] ?? at) + 1 ? [" …"] : []),
    // A scar that is copied into a rules file would be open there.
    ...(hasMarker(text) ? [] : [`${MARKS[kind]}${text}`.trimEnd()]),
  ]);
}
