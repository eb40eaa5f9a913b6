import type { Choices } from "../../core/models/endpoint";
import { formatUsd } from "../../core/models/usage/prices";
import { MOST_COMMITS, replay, type ReplayEstimate, type ReplayProgress } from "../../core/replay/replay";
import { ruleNamed } from "../../core/replay/rule-named";
import { DEFAULT_ASK_ABOVE_TOKENS, loadAllRules } from "../../core/review";
import { orEditorVerdicts } from "../../core/setup/editor-verdicts";
import { KanzakiError } from "../../core/system/error";
import { asJson, parseMaxBytes } from "../check";
import { setupFor, type RulesFlags } from "../rules";
import { count, ProgressLine } from "../terminal";
import { renderReplay, replayToJson } from "./report";

export interface ReplayFlags extends RulesFlags, Choices {
  last: string;
  from: string;
  preview?: boolean;
  yes?: boolean;
  format: "text" | "json";
  verbose?: boolean;
  changedFilesOnly?: boolean;
  maxBytes?: string;
  cache: boolean;
}

const BAR_WIDTH = 24;
const INTERRUPTED = 130;

export async function replayCommand(name: string | undefined, flags: ReplayFlags): Promise<void> {
  const { from, cache, format, verbose } = flags;
  const [last, maxBytes] = [parseLast(flags.last), parseMaxBytes(flags.maxBytes)];
  if (flags.preview && format !== "text") {
    throw new KanzakiError("bad-input", "--preview prints text only. Leave out --format.");
  }
  const setup = orEditorVerdicts(await setupFor(flags, "replay"));
  const checklist = await loadAllRules(setup.project, setup.customRules);
  const rules = name === undefined ? checklist.rules : [ruleNamed(checklist.rules, name, setup.project.root)];
  if (rules.length === 0) {
    throw new KanzakiError("no-rules", 'There is no rule to replay. Add a line that starts with "- [ ] ".');
  }

  // The first Ctrl+C shows what was finished. The second ends the process, as usual.
  const interruption = new AbortController();
  process.once("SIGINT", () => interruption.abort());
  const progress = new ProgressLine();
  const result = await replay({
    ...setup,
    checklist: { ...checklist, rules },
    changedFilesOnly: setup.changedFilesOnly || flags.changedFilesOnly,
    last,
    from,
    cache,
    maxBytes,
    signal: interruption.signal,
    onProgress: (step) => interruption.signal.aborted || progress.showWait(step, barOf(step)),
    confirm(estimate) {
      progress.show("");
      return confirmCost(estimate, flags);
    },
  }).finally(() => progress.show(""));

  const { aborted } = interruption.signal;
  if (flags.preview) {
    const isFree = result.leftOut === 0 && !aborted;
    const noModel = setup.model ? setup.model.unavailable !== undefined : true;
    const why = noModel ? "no model can be asked here" : "patterns and the cache answer every commit";
    console.log(isFree ? `This replay needs no request: ${why}.` : "Nothing was sent.");
  } else if (result.leftOut > 0 && !aborted) {
    console.error("Nothing was sent. To send it, run this again with --yes. To send less, use --last or name a rule.");
    process.exitCode = 1;
  } else {
    process.stdout.write(format === "json" ? asJson(replayToJson(result)) : renderReplay(result, verbose));
    const hasGaps = result.rules.some(({ trials }) => trials.some(({ reason }) => reason !== undefined));
    process.exitCode = aborted ? INTERRUPTED : hasGaps ? 2 : 0;
  }
}

/** With no terminal to ask in, it goes on below the size at which any review asks. */
async function confirmCost(estimate: ReplayEstimate, { yes, preview, format }: ReplayFlags): Promise<boolean> {
  const { commits, requests, inputTokens, outputTokens, usd } = estimate;
  const output = format === "text" ? process.stdout : process.stderr;
  const tokens = `${inputTokens.toLocaleString("en")} tokens in and ${outputTokens.toLocaleString("en")} out`;
  const price = usd === undefined ? "" : `, ${formatUsd(usd)}`;
  output.write(
    `The model must read ${count(commits, "commit")}: about ${count(requests, "request")}, ${tokens}${price}.\n\n`,
  );

  if (preview || yes) {
    return !preview;
  }
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    return inputTokens <= DEFAULT_ASK_ABOVE_TOKENS;
  }
  const { confirm } = await import("@clack/prompts");
  return (await confirm({ message: "Send them?", output: process.stderr })) === true;
}

function barOf({ step, done, total }: ReplayProgress): string {
  const bar = "█".repeat(Math.floor((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, "░");
  return `${step === "reading" ? "Reading" : "Reviewing"} ${bar} ${done} of ${count(total, "commit")}`;
}

function parseLast(text: string): number {
  if (!/^[1-9]\d*$/.test(text) || Number(text) > MOST_COMMITS) {
    throw new KanzakiError("bad-input", `--last is "${text}". Use a whole number from 1 to ${MOST_COMMITS}.`);
  }
  return Number(text);
}
