// Drafts rules from convention files, and lets the user take them one by one.
import { isCancel, select } from "@clack/prompts";
import { acceptDraft, draftChanges, itemsOf, type DraftItem } from "../core/draft/accept";
import { draft, draftUpdate, type Draft } from "../core/draft/draft";
import { describeFiles, describeItem, leftOutLines } from "../core/draft/wording";
import type { RequestProgress } from "../core/models/asker";
import type { Setup } from "../core/setup/setup";
import { renderDiff } from "./diff-report";
import { colors, count, plain, ProgressLine } from "./terminal";

interface DraftFlags {
  yes?: boolean;
  cache?: boolean;
}

/** `paths` start at the root. Resolves to whether any rule was written. */
export async function draftRules(setup: Setup, paths: string[], flags: DraftFlags): Promise<boolean> {
  const drafted = await withProgress((onProgress) => draft({ ...setup, cache: flags.cache, onProgress }, paths));
  return offer(setup.project.root, drafted, flags);
}

/** Resolves to whether a convention file had changed. */
export async function updateRules(setup: Setup, flags: DraftFlags): Promise<boolean> {
  const update = await withProgress((onProgress) => draftUpdate({ ...setup, cache: flags.cache, onProgress }));
  if (update) {
    console.log(colors.bold(plain(`Changed since the rules were drafted: ${describeFiles(update.sources)}\n`)));
    await offer(setup.project.root, update, flags);
  }
  return update !== undefined;
}

function withProgress<Result>(work: (onProgress: (requests: RequestProgress) => void) => Promise<Result>) {
  const progress = new ProgressLine();
  return work((requests) => progress.showRequests("Drafting and testing rules…", requests)).finally(() =>
    progress.show(""),
  );
}

async function offer(root: string, drafted: Draft, { yes }: DraftFlags): Promise<boolean> {
  const items = itemsOf(drafted);
  const mayAsk = !yes && process.stdin.isTTY && process.stdout.isTTY;
  if (drafted.leftOut.length > 0) {
    console.log([colors.bold("Left out\n"), ...leftOutLines(drafted.leftOut).map(plain)].join("\n"));
  }
  if (!mayAsk) {
    console.log([...draftChanges(root, drafted, items).map(renderDiff), ...items.map(summaryOf), ""].join("\n"));
  }
  const from = drafted.sources.length > 0 ? ` from ${describeFiles(drafted.sources)}` : "";
  console.log(plain(`${count(drafted.rules.length, "new rule")}${from}.`));

  const taken = yes ? items : mayAsk ? await choose(items) : undefined;
  if (!taken) {
    console.log(
      `Nothing was written.${mayAsk ? "" : " Run this in a terminal to choose, or with --yes to accept all."}`,
    );
    return false;
  }
  await acceptDraft(root, drafted, taken, {
    onWritten: (changes) => console.log(`Wrote ${changes.map(({ path }) => plain(path)).join(" and ")}.`),
  });
  return taken.length > 0;
}

function summaryOf(item: DraftItem, index: number, items: DraftItem[]): string {
  const { title, facts, notes } = describeItem(item);
  const below = [facts, ...notes].map((line) => plain(`    ${line}`));
  return [colors.bold(plain(`${index + 1}/${items.length} ${title}`)), ...below].join("\n");
}

/** Nothing if the user cancels. */
async function choose(items: DraftItem[]): Promise<DraftItem[] | undefined> {
  const taken: DraftItem[] = [];
  for (const [index, item] of items.entries()) {
    const removed = item.remove?.source.split("\n").map((line) => colors.red(plain(`-${line}`))) ?? [];
    const added = item.add?.lines.map((line) => colors.green(plain(`+${line}`))) ?? [];
    console.log(["", summaryOf(item, index, items), "", ...removed, ...added].join("\n"));

    const rest = items.slice(index);
    const forRest = [
      { value: "take-rest", label: `Take all ${rest.length} that are left` },
      { value: "leave-rest", label: `Leave all ${rest.length}`, hint: "writes those that you took" },
    ];
    const answer = await select({
      message: item.add ? "Take this rule?" : "Remove this rule?",
      options: [{ value: "take", label: "Yes" }, { value: "leave", label: "No" }, ...(rest.length > 1 ? forRest : [])],
    });
    if (isCancel(answer)) {
      return undefined;
    }
    if (answer.endsWith("-rest")) {
      return answer === "take-rest" ? [...taken, ...rest] : taken;
    }
    taken.push(...(answer === "take" ? [item] : []));
  }
  return taken;
}
