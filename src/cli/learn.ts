import { isCancel, select } from "@clack/prompts";
import { requireRepository } from "../core/git/repository";
import { draft, learn, type LearnResult } from "../core/learn/learn";
import { saveTyped } from "../core/learn/saved-complaints";
import { acceptProposal, changesOf, settleProposal } from "../core/learn/proposal";
import { describeComplaint, describeWithheld } from "../core/learn/wording";
import type { Choices } from "../core/models/endpoint";
import type { RequestProgress } from "../core/models/asker";
import { loadSetup } from "../core/setup/setup";
import { renderDiff } from "./diff-report";
import { colors, count, plain, ProgressLine } from "./terminal";

export interface LearnFlags extends Choices {
  grudge?: string[];
  draft?: boolean;
  yes?: boolean;
  cache: boolean;
}

const MAX_WAITING = 10;

export async function learnCommand(flags: LearnFlags): Promise<void> {
  const setup = await loadSetup(process.cwd(), { choices: flags, feature: "learn" });
  const repository = requireRepository(setup.project);
  if (flags.grudge) {
    await saveTyped(repository, flags.grudge);
  }

  const progress = new ProgressLine();
  progress.show("Learning…");
  const onProgress = (requests: RequestProgress) => progress.showRequests("Learning…", requests);
  const learning = await (flags.draft ? draft : learn)({ ...setup, cache: flags.cache, onProgress }).finally(() =>
    progress.show(""),
  );
  printLeftovers(learning);

  const { proposals } = learning;
  const mayAsk = process.stdin.isTTY && process.stdout.isTTY;
  for (const [index, proposal] of proposals.entries()) {
    const changes = changesOf(repository.root, proposal);
    console.log(colors.bold(plain(`${index + 1}/${proposals.length} ${proposal.title}`)));
    console.log([...proposal.notes.map((note) => plain(`    ${note}`)), "", ...changes.map(renderDiff)].join("\n"));

    const answer = flags.yes ? "accept" : mayAsk ? await ask() : "later";
    if (answer === "accept") {
      await acceptProposal(repository, proposal, changes);
      console.log(`Wrote ${changes.map(({ path }) => plain(path)).join(" and ")}.\n`);
    } else if (answer === "refuse") {
      await settleProposal(repository, proposal);
    } else if (isCancel(answer)) {
      return;
    }
  }

  if (proposals.length === 0) {
    console.log('Nothing to propose. It takes two like scars or dismissals, or your own words: -g "…"');
  } else if (!flags.yes && !mayAsk) {
    console.log("Nothing was written. Run this in a terminal to choose, or with --yes to accept all.");
  }
}

function ask() {
  return select({
    message: "Make this edit?",
    options: [
      { value: "accept", label: "Accept" },
      { value: "later", label: "Not now" },
      { value: "refuse", label: "Refuse", hint: "these complaints are not brought up again" },
    ],
  });
}

function printLeftovers({ waiting, withheld }: LearnResult): void {
  const list = (title: string, rows: string[]) =>
    rows.length > 0 && console.log(`${[title, ...rows.map((row) => `    ${row}`)].map(plain).join("\n")}\n`);

  const rest = waiting.length - MAX_WAITING;
  list("No rule yet for:", [
    ...waiting.slice(0, MAX_WAITING).map(describeComplaint),
    ...(rest > 0 ? [`and ${count(rest, "other")}`] : []),
  ]);
  withheld.forEach((tested) => list(describeWithheld(tested), tested.problems));
}
