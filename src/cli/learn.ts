import { resolve } from "node:path";
import { isCancel, select } from "@clack/prompts";
import { requireRepository } from "../core/git/repository";
import { learn, type LearnResult } from "../core/learn/learn";
import { saveTyped } from "../core/learn/saved-complaints";
import { offerProposals, type Answer, type Offer } from "../core/learn/offer";
import { describeComplaint, describeWithheld } from "../core/learn/wording";
import type { Choices } from "../core/models/endpoint";
import type { RequestProgress } from "../core/models/asker";
import { loadSetup } from "../core/setup/setup";
import { pathFrom, realPath } from "../core/system/files";
import { renderDiff } from "./diff-report";
import { draftRules, updateRules } from "./draft";
import { colors, count, plain, ProgressLine } from "./terminal";

export interface LearnFlags extends Choices {
  grudge?: string[];
  draft?: true | string[];
  yes?: boolean;
  cache: boolean;
}

const MAX_WAITING = 10;

export async function learnCommand(flags: LearnFlags): Promise<void> {
  const setup = await loadSetup(process.cwd(), { choices: flags, feature: "learn" });
  const repository = requireRepository(setup.project);
  if (flags.draft) {
    const paths =
      flags.draft === true
        ? []
        : flags.draft.map((path) => pathFrom(repository.root, resolve(realPath(process.cwd()), path)));
    await draftRules(setup, paths, flags);
    return;
  }
  if (flags.grudge) {
    await saveTyped(repository, flags.grudge);
  }

  const hadUpdate = await updateRules(setup, flags);

  const progress = new ProgressLine();
  progress.show("Learning…");
  const onProgress = (requests: RequestProgress) => progress.showRequests("Learning…", requests);
  const learning = await learn({ ...setup, cache: flags.cache, onProgress }).finally(() => progress.show(""));
  printLeftovers(learning);

  const { proposals } = learning;
  const mayAsk = process.stdin.isTTY && process.stdout.isTTY;
  await offerProposals(repository, proposals, {
    ask(offer) {
      printOffer(offer);
      if (flags.yes && offer.isUnwanted) {
        console.log("Not accepted, because you refused it before. Run this without --yes to choose.\n");
        return "later";
      }
      return flags.yes ? "accept" : mayAsk ? ask() : "later";
    },
    onWritten: (changes) => console.log(`Wrote ${changes.map(({ path }) => plain(path)).join(" and ")}.\n`),
    onSkipped(message) {
      console.error(`${colors.yellow(plain(message))}\n`);
      process.exitCode = 1;
    },
  });

  if (proposals.length === 0 && !hadUpdate) {
    console.log('Nothing to propose. It takes two like scars or dismissals, or your own words: -g "…"');
  } else if (proposals.length > 0 && !flags.yes && !mayAsk) {
    console.log("Nothing was written. Run this in a terminal to choose, or with --yes to accept all.");
  }
}

function printOffer({ proposal, changes, warnings, number, total }: Offer): void {
  console.log(colors.bold(plain(`${number}/${total} ${proposal.title}`)));
  proposal.notes.forEach((note) => console.log(plain(`    ${note}`)));
  warnings.forEach((warning) => console.log(colors.yellow(plain(`    ${warning}`))));
  console.log(["", ...changes.map(renderDiff)].join("\n"));
}

async function ask(): Promise<Answer | undefined> {
  const answer = await select<Answer>({
    message: "Make this edit?",
    options: [
      { value: "accept", label: "Accept" },
      { value: "later", label: "Not now" },
      { value: "refuse", label: "Refuse", hint: "these complaints are not brought up again" },
    ],
  });
  return isCancel(answer) ? undefined : answer;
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
