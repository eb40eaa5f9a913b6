import { t } from "@vscode/l10n";
import { KanzakiError } from "../system/error";
import type { Edits } from "../text/compare-lines";
import { kindOfMode, type Entry } from "./entry";
import { runGit, runGitWithin, type Git } from "./run";

/** What a tree is compared with. */
export type Side = "index" | "disk" | { tree: string };

/** A larger file gets no patch. It is usually skipped, and otherwise its lines are compared when it is read. */
export const MAX_PATCHED_BYTES = 2_000_000;
/** Past this, no file gets one. Such a change is mostly files that are skipped, as when a package folder is staged. */
const MAX_PATCH_BYTES = 8_000_000;

// Plumbing commands ignore most of the user's diff settings and never write the index. These flags pin the rest.
const configFor = (bytes: number) => ["-c", "core.quotePath=false", "-c", `core.bigFileThreshold=${bytes}`];
const RAW = ["--raw", "-z", "--no-abbrev"];
const PATCH = ["--patch", "--unified=1", "--full-index"];
const RENAMES = ["--find-renames", "-l5000"];
const PLAIN = ["--no-ext-diff", "--no-textconv", "--no-color", "--indent-heuristic"];

/**
 * With `pathspecs`, even an empty list, the diff is the live view's. A rename is then a deletion and an addition, since
 * its other end may lie outside them. Uncommitted work in a submodule counts too.
 */
export async function diff(git: Git, base: string, side: Side, pathspecs?: string[]): Promise<Entry[]> {
  const [command, ...operands] =
    typeof side === "object"
      ? ["diff-tree", "-r", base, side.tree]
      : ["diff-index", ...(side === "index" ? ["--cached", "--ita-invisible-in-index"] : []), base];
  const flags = [
    ...RAW,
    ...(pathspecs ? ["--no-renames", "--ignore-submodules=none"] : [...RENAMES, "--ignore-submodules=dirty"]),
    ...PLAIN,
  ];
  const args = (form: string[]) => [command, ...flags, ...form, ...operands, "--", ...(pathspecs ?? [])];
  // On disk, only a patch's header tells a changed file from one that was just touched.
  const output =
    (await runGitWithin(git, [...configFor(MAX_PATCHED_BYTES), ...args(PATCH)], MAX_PATCH_BYTES)) ??
    (await runGit(git, [...configFor(1), ...args(side === "disk" ? PATCH : [])]));

  const { entries, patch } = parseRaw(output, side === "disk");
  const sections = parsePatch(patch);
  // A file on disk that was only touched is listed, but has no patch.
  return entries
    .map((entry) => ({ ...entry, ...sections.get(headerOf(entry)) }))
    .filter((entry) => entry.edits !== undefined || side !== "disk");
}

const STATUSES: Record<string, Entry["status"]> = { A: "added", D: "deleted", R: "renamed" };

function parseRaw(output: string, onDisk: boolean): { entries: Entry[]; patch: string } {
  const entries: Entry[] = [];
  const record = /:(\d+) (\d+) (\w+) (\w+) (?:R\d+\0([^\0]+)|([A-Z])\d*)\0([^\0]+)\0/y;
  let end = 0;
  for (let match; (match = record.exec(output)); end = record.lastIndex) {
    const [, oldMode = "", newMode = "", before = "", after, oldPath, letter = "R", path = ""] = match;
    if (letter === "U") {
      throw new KanzakiError(
        "git-failed",
        t`${path} has a merge conflict. Resolve it and stage the file, then review again.`,
      );
    }
    const status = STATUSES[letter] ?? "modified";
    const exists = status !== "deleted";
    const kind = kindOfMode(exists ? newMode : oldMode);
    const existed = kindOfMode(oldMode) === kind && status !== "added";
    entries.push({
      path,
      oldPath,
      status,
      kind,
      modeChange: existed && exists && oldMode !== newMode ? `${oldMode} to ${newMode}` : undefined,
      before: existed ? before : undefined,
      after: exists && !onDisk ? after : undefined,
      onDisk: exists && onDisk,
      original: status === "added" ? undefined : { mode: oldMode, blob: before },
    });
  }
  return { entries, patch: output.slice(end + 1) };
}

type Section = Pick<Entry, "afterId"> & { edits: Edits };

/** Takes only positions from the patch. Text comes from the blobs, in the file's own encoding. */
function parsePatch(patch: string): Map<string, Section> {
  const sections = new Map<string, Section>();
  let section: Section = { edits: { removed: new Set(), added: new Set() } };
  let position: { old: number; new: number } | undefined;

  for (const line of patch.split("\n")) {
    if (line.startsWith("diff --git ")) {
      section = { edits: { removed: new Set(), added: new Set() } };
      sections.set(line, section);
      position = undefined;
    } else if (line.startsWith("index ")) {
      section.afterId = /\.\.(\w+)/.exec(line)?.[1];
    } else if (line.startsWith("@@ ")) {
      const [, oldStart, newStart] = /^@@ -(\d+)\S* \+(\d+)/.exec(line) ?? [];
      position = { old: Number(oldStart), new: Number(newStart) };
    } else if (position && line.startsWith("-")) {
      section.edits.removed.add(position.old++);
    } else if (position && line.startsWith("+")) {
      section.edits.added.add(position.new++);
    } else if (position && !line.startsWith("\\")) {
      position.old++;
      position.new++;
    }
  }
  return sections;
}

/** A header cannot be split back into its paths, which may hold " b/". So it is built, and looked up whole. */
function headerOf({ path, oldPath = path }: Entry): string {
  return `diff --git ${quoted(`a/${oldPath}`)} ${quoted(`b/${path}`)}`;
}

function quoted(path: string): string {
  const escaped = path.replace(/[^ !#-[\]-~\u0080-\uffff]/g, (character) => {
    const letter = 'abtnvfr"\\'['\x07\b\t\n\v\f\r"\\'.indexOf(character)];
    return `\\${letter ?? character.charCodeAt(0).toString(8).padStart(3, "0")}`;
  });
  return escaped === path ? path : `"${escaped}"`;
}
