// How much one review may send.
import { t } from "@vscode/l10n";
import { listChange } from "../../git/change";
import { needsModel, type Reach, type Rule } from "../../rules";
import { KanzakiError } from "../../system/error";
import type { ReviewOptions } from "../options";
import { selectFrom, type Selection } from "../select/select";
import { isSubject, type SelectedFile } from "../select/selected-file";
import { widthFor, listedBytes } from "./listing";

const DEFAULT_MAX_BYTES = 2_000_000;
const SAMPLE_FILES = 1000;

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

/** Reading a whole large repository only to refuse it takes seconds. If a part is past the limit, so is the whole. */
export async function refuseEarly(options: ReviewOptions): Promise<void> {
  const { project, source } = options;
  const maxBytes = maxBytesFor(options);
  if (source.kind !== "all" || maxBytes === Infinity) {
    return;
  }
  const { entries, side } = await listChange(project, source);
  const step = Math.floor(entries.length / SAMPLE_FILES);
  if (step < 3) {
    return;
  }
  const sample = entries.filter((_, index) => index % step === 0);
  const selection = await selectFrom({ entries: sample, side }, options, "state");
  const rules = selection.checklist.rules.filter(needsModel);
  if (bytesToRead(new Map(rules.map((rule) => [rule, "file"])), selection) > maxBytes) {
    throw new KanzakiError(
      "too-large",
      t`The ${entries.length} files hold more than the limit of ${maxBytes} bytes. Review less at once, list bulky files in .kanzaki/ignore, or raise --max-bytes.`,
    );
  }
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
