import { t } from "@vscode/l10n";
import * as z from "zod/mini";
import type { Repository } from "../../git/repository";
import { addablePaths, stage } from "../../git/staging";
import type { Policy } from "../../rules";
import { writeAtomically } from "../../storage/write";
import { confine, pathFrom } from "../../system/files";
import { groupBy } from "../../system/group-by";
import { parseJson } from "../../system/json";
import { maskSecrets } from "../../text/mask-secrets";
import { anchorsShape, isSameLine } from "../findings/anchors";
import { fingerprintOf, type Finding } from "../findings/finding";

/** One file for each dismissal, so that two branches never conflict. */
const DISMISSALS_FOLDER = ".kanzaki/dismissals";

export const isDismissalPath = (path: string) => path.startsWith(`${DISMISSALS_FOLDER}/`);

/** What identifies a finding, with its quote for whoever reads the file. */
export const dismissibleShape = z.object({
  rule: z.string(),
  folder: z.string(),
  /** Where the rule was written. */
  rulesFile: z.optional(z.string()),
  path: z.optional(z.string()),
  quote: z.optional(z.string()),
  place: z.string(),
  anchors: z.optional(anchorsShape),
});

/** A stored format: docs/formats.md describes it, and every later release must read it. */
const dismissalShape = z.object({
  version: z.literal(1),
  reason: z.string(),
  date: z.string(),
  ...dismissibleShape.shape,
});

export type Dismissible = z.output<typeof dismissibleShape>;
export type Dismissal = z.output<typeof dismissalShape> & { file: string };

export function dismissibleOf({ rule, path, quote, place, anchors }: Finding): Dismissible {
  return { rule: rule.text, folder: rule.folder, rulesFile: rule.path, path, quote, place, anchors };
}

export function fingerprint({ rule, folder, path, place }: Dismissible): string {
  return fingerprintOf({ text: rule, folder }, path, place);
}

/** A file that cannot be read dismisses nothing, and is named. */
export async function readDismissals(policy: Policy): Promise<{ dismissals: Dismissal[]; notices: string[] }> {
  const dismissals: Dismissal[] = [];
  const notices: string[] = [];
  for (const [file, text] of await policy.read(
    policy.list(DISMISSALS_FOLDER).filter((path) => path.endsWith(".json")),
  )) {
    const dismissal = typeof text === "string" && parseJson(text, dismissalShape);
    if (dismissal) {
      dismissals.push({ ...dismissal, file });
    } else {
      notices.push(
        t`${file} is damaged or from a newer Kanzaki, so it dismisses nothing. Repair it, or dismiss the finding again.`,
      );
    }
  }
  return { dismissals, notices };
}

export function dismissalTest(dismissals: Dismissal[]): (finding: Finding) => boolean {
  const find = dismissalFinder(dismissals);
  return (finding) => find(finding) !== undefined;
}

/** Sorts findings into the open and the dismissed. One whose dismissal is unchanged stays the same object. */
export function splitDismissed(all: Finding[], dismissals: Dismissal[]): { findings: Finding[]; dismissed: Finding[] } {
  const find = dismissalFinder(dismissals);
  const marked = all.map((finding) => {
    const dismissalReason = find(finding)?.reason;
    return dismissalReason === finding.dismissalReason ? finding : { ...finding, dismissalReason };
  });
  return {
    findings: marked.filter((finding) => finding.dismissalReason === undefined),
    dismissed: marked.filter((finding) => finding.dismissalReason !== undefined),
  };
}

function dismissalFinder(dismissals: Dismissal[]): (finding: Finding) => Dismissal | undefined {
  const byPath = groupBy(dismissals, ({ path }) => path);
  return ({ rule, path, place, anchors }) =>
    byPath
      .get(path)
      ?.find(
        (it) =>
          it.folder === rule.folder &&
          [rule.text, rule.formerText].includes(it.rule) &&
          (it.place === place || isSameLine(it.anchors, anchors)),
      );
}

/** Returns the path of the file to commit. */
export function dismiss(root: string, finding: Dismissible, reason: string): string {
  const file = `${DISMISSALS_FOLDER}/${fingerprint(finding).slice(0, 16)}.json`;
  const date = new Date().toISOString().slice(0, 10);
  const quote = finding.quote && maskSecrets(finding.quote);
  const dismissal = { version: 1, reason: maskSecrets(reason), date, ...finding, quote };
  writeAtomically(confine(root, file), `${JSON.stringify(dismissal, null, 2)}\n`);
  return file;
}

/** Stages a file that `dismiss` wrote, unless git ignores it. Says whether it did. */
export async function stageDismissal(repository: Repository, file: string): Promise<boolean> {
  const paths = await addablePaths(repository, [pathFrom(repository.root, confine(repository.root, file))]);
  if (paths.length > 0) {
    await stage(repository, paths);
  }
  return paths.length > 0;
}
