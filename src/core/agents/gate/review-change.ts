import { t } from "@vscode/l10n";
import { blobSizes } from "../../git/content/blobs";
import { diff } from "../../git/diff";
import { graft } from "../../git/snapshot";
import { noModel } from "../../models/model";
import { review, type ReviewOptions } from "../../review";
import type { ReviewResult } from "../../review/result";
import { KanzakiError } from "../../system/error";
import type { AgentChange } from "./changes";

/** The bytes that the model is given, at each try, of a change that is too large as a whole. */
const BUDGETS = [1_000_000, 200_000, 0];

/** If the change is too large for the model, its largest files get the pattern rules only. */
export async function reviewChange(
  change: AgentChange,
  options: Omit<ReviewOptions, "source">,
): Promise<ReviewResult[]> {
  const { project } = options;
  const reviewWithout = async (paths: string[], model = options.model) => {
    const before = project.repository ? await graft(project.repository, change.before, change.after, paths) : "";
    const source = { kind: "range", range: `${before}..${change.after}`, otherParents: change.known } as const;
    return review({ ...options, model, source });
  };

  const whole = await reviewWithout([]).catch(unlessTooLarge);
  if (whole) {
    return [whole];
  }
  const files = await smallestFirst(change, options);
  for (const budget of BUDGETS) {
    let total = 0;
    const count = files.filter(({ size }) => (total += size) <= budget).length;
    const paths = files.map(({ path }) => path);
    const small = await reviewWithout(paths.slice(count)).catch(unlessTooLarge);
    if (small) {
      const reason = t`The change is too large for the model. List bulky files in .kanzaki/ignore.`;
      return [small, await reviewWithout(paths.slice(0, count), noModel(reason))];
    }
  }
  return [];
}

function unlessTooLarge(error: unknown): undefined {
  if (!(error instanceof KanzakiError && error.code === "too-large")) {
    throw error;
  }
}

async function smallestFirst({ before, after }: AgentChange, { project }: Pick<ReviewOptions, "project">) {
  const entries = project.repository ? await diff(project.repository.git, before, { tree: after }, []) : [];
  const blobsOf = ({ kind, before, after }: (typeof entries)[number]) =>
    kind === "file" ? [before ?? [], after ?? []].flat() : [];
  const sizes = await blobSizes(project, entries.flatMap(blobsOf));
  return entries
    .map((entry) => ({ path: entry.path, size: Math.max(1, ...blobsOf(entry).map((blob) => sizes.get(blob) ?? 0)) }))
    .sort((a, b) => a.size - b.size);
}
