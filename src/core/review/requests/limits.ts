// How much one review may send.
import { t } from "@vscode/l10n";
import type { Change } from "../../git/change";
import { bytesAfterChange } from "../../git/content/read";
import type { Entry } from "../../git/entry";
import type { Project } from "../../git/repository";
import { needsModel, type Reach, type Rule } from "../../rules";
import { KanzakiError } from "../../system/error";
import type { ReviewOptions } from "../options";
import { selectFrom, type Selection } from "../select/select";
import { isSubject, triggers, type SelectedFile } from "../select/selected-file";
import { widthFor, listedBytes } from "./listing";

const DEFAULT_MAX_BYTES = 2_000_000;
const FEWEST_SAMPLED = 10;
const SAMPLE_FILES = 1000;
/** A sample holds this many times the limit, since not all of a file is sent. */
const SAMPLE_SHARE = 2;

/** Several times what the smallest window would need. Only a model that sends the review in circles reaches it. */
export function requestLimit({ files, checklist }: Selection): number {
  const characters = files.reduce(
    (sum, { lines }) => lines.reduce((size, line) => size + line.text.length + 8, sum),
    0,
  );
  return (40 + 4 * files.length + Math.ceil(characters / 500)) * Math.ceil(checklist.rules.length / 10);
}

export function refuseIfTooLarge(reaches: Map<Rule, Reach>, selection: Selection, options: ReviewOptions): void {
  const maxBytes = maxBytesFor(options);
  const total = maxBytes === Infinity ? 0 : bytesToRead(reaches, selection);
  if (total > maxBytes) {
    throw new KanzakiError(
      "too-large",
      t`There are ${total} bytes to review, and the limit is ${maxBytes}. Review less at once, list bulky files in .kanzaki/ignore, or raise --max-bytes.`,
    );
  }
}

/** Reading a large change only to refuse it takes seconds. If a part is past the limit, so is the whole. */
export async function refuseEarly(change: Change, scope: Rule["scope"] | undefined, options: ReviewOptions) {
  const maxBytes = maxBytesFor(options);
  const entries = maxBytes === Infinity ? [] : await sampleOf(options.project, change.entries, maxBytes);
  if (entries.length === 0) {
    return;
  }
  const selection = await selectFrom({ ...change, entries }, { ...options, mayBeEmpty: true }, scope);
  const asked = selection.checklist.rules.filter(
    (rule) => needsModel(rule) && !rule.readsIntent && selection.files.some((file) => triggers(file, rule)),
  );
  if (bytesToRead(new Map(asked.map((rule) => [rule, rule.reach ?? "file"])), selection) > maxBytes) {
    throw new KanzakiError(
      "too-large",
      t`The ${change.entries.length} files hold more than the limit of ${maxBytes} bytes. Review less at once, list bulky files in .kanzaki/ignore, or raise --max-bytes.`,
    );
  }
}

/** Files from all over a change that is far past the limit. Nothing if it is quick to read whole. */
async function sampleOf(project: Project, entries: Entry[], maxBytes: number): Promise<Entry[]> {
  const every = (step: number, files: Entry[]) =>
    files.filter((_, index) => index % Math.max(1, Math.floor(step)) === 0);
  // Git makes patches only of what is small.
  const unpatched = entries.filter(({ edits }) => !edits || edits.added.size + edits.removed.size === 0);
  if (unpatched.length < FEWEST_SAMPLED) {
    return [];
  }
  const some = every(unpatched.length / SAMPLE_FILES, unpatched);
  const bytes = await bytesAfterChange(project, some);
  const sample = every(bytes / (SAMPLE_SHARE * maxBytes), some);
  return bytes > maxBytes && sample.length * 3 <= unpatched.length ? sample : [];
}

/** With no model to send it to, a large change still gets its pattern rules. */
function maxBytesFor({ model, maxBytes }: ReviewOptions): number {
  return maxBytes ?? (model && model.unavailable === undefined ? DEFAULT_MAX_BYTES : Infinity);
}

/** Counts each file once. */
function bytesToRead(reaches: Map<Rule, Reach>, { files, references }: Selection): number {
  const readers = [...reaches]
    .map(([rule, reach]) => ({ rule, reach, context: widthFor(rule, reach) }))
    .sort((a, b) => b.context - a.context || 0);
  const consulted = new Set(readers.flatMap(({ rule }) => references.get(rule) ?? []));
  const contextOf = (file: SelectedFile) =>
    consulted.has(file) || readers.some(({ rule }) => file.newTo?.has(rule))
      ? Infinity
      : readers.find(({ rule, reach }) => reach === "change" || isSubject(file, rule))?.context;

  let total = 0;
  for (const file of new Set([...files, ...consulted])) {
    const context = file.skip ? undefined : contextOf(file);
    total += context === undefined ? 0 : listedBytes(file, context);
  }
  return total;
}
