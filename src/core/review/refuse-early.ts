import { t } from "@vscode/l10n";
import { listChange, type Source } from "../git/change";
import type { Model } from "../models/model";
import { KanzakiError } from "../system/error";
import { bytesToRead, maxBytesFor, narrowestReaches } from "./pose";
import { selectFrom, type SelectOptions } from "./select";

type Options = SelectOptions & { source: Source; model: Model | undefined; maxBytes?: number };

const SAMPLE_FILES = 1000;

/** Reading a whole large repository only to refuse it takes seconds. If a part is past the limit, so is the whole. */
export async function refuseEarly(options: Options): Promise<void> {
  const { project, source, model } = options;
  const maxBytes = maxBytesFor(model, options.maxBytes);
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
  if (bytesToRead(narrowestReaches(selection), selection) > maxBytes) {
    throw new KanzakiError(
      "too-large",
      t`The ${entries.length} files hold more than the limit of ${maxBytes} bytes. Review less at once, list bulky files in .kanzaki/ignore, or raise --max-bytes.`,
    );
  }
}
