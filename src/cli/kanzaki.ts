#!/usr/bin/env node
// Declares the commands. Each one's code is loaded when it runs, so that --version and --help cost nothing.
import { Command, Option } from "commander";
import { version } from "../../package.json";
import { addAccountCommands, addModelOptions } from "./account/commands";
import type { CheckFlags } from "./check";
import type { DismissFlags } from "./dismiss";
import type { FixFlags } from "./fix";
import type { InitFlags } from "./init";
import { addLearnCommands } from "./learn-commands";
import { runProgram } from "./program";
import type { RulesFlags } from "./rules";
import type { ReplayFlags } from "./replay/command";
import type { RulesStatsFlags } from "./rules-stats";
import type { RulesTestFlags } from "./rules-test";
import type { UsageFlags } from "./usage";

const SOURCES = ["workingTree", "range", "files", "all"];

function sourceOption(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.conflicts(SOURCES.filter((name) => name !== option.attributeName()));
}

function addReviewOptions(command: Command): Command {
  command
    .optionsGroup("What to review, if not the staged change:")
    .addOption(sourceOption("--working-tree", "everything uncommitted, untracked files included"))
    .addOption(
      sourceOption("--range <range>", "a..b, a...b from their merge base, or a revision up to the working tree"),
    )
    .addOption(sourceOption("--files <paths...>", "these files or folders as they stand"))
    .addOption(sourceOption("--all", "every tracked file as it stands"));
  return addModelOptions(command)
    .option("--bugs", "also hunt for defects that no rule names; needs no rules file")
    .option("--intent <text>", "what the change is for (default: a range's commit messages)")
    .option("--changed-files-only", "show the model no file outside the change")
    .option("-r, --rules <path>", "use this rules file only")
    .option("--max-bytes <n>", "refuse to send more content than this (default: 2000000)")
    .option("--verify", "give every finding a second look")
    .option("--no-cache", "neither read nor write cached verdicts");
}

const program = new Command("kanzaki")
  .description("Review a change against the checklist in .kanzaki/rules.md.")
  .version(version);

program
  .command("init")
  .description("create .kanzaki/rules.md, from the project's conventions or a starter")
  .option("--hook", "also review before each commit, keeping any pre-commit hook that is there")
  .addOption(new Option("--ci [service]", "also review each pull request in CI").choices(["github", "gitlab"]))
  .option("--starter <name>", "code (default), documents or presentations; add -ja for Japanese")
  .action(async (flags: InitFlags) => (await import("./init")).init(flags));

addReviewOptions(program.command("check").description("review the staged change"))
  .option("--preview", "call no model: list what would be sent, and with -v the exact prompts")
  .addOption(
    new Option("--format <name>", "what to print")
      .choices(["text", "json", "markdown", "sarif", "github", "gitlab"])
      .default("text"),
  )
  .option("--summary-file <path>", "also append the result there, as Markdown")
  .addOption(sourceOption("--publish [url]", "review the CI job's pull request, or this one, and comment on it"))
  .option("--no-suggestions", "with --publish, ask the model for no suggested changes")
  .option("--policy-from <revision>", "take the rules, the ignore list and the dismissals from there")
  .option("--if-rules", "do nothing, and exit 0, in a project that has no rules")
  .option("--cache-dir <folder>", "keep verdicts there, in place of the git directory")
  .option("--allow-incomplete", "exit 0 when an error rule could not be checked")
  .option("--no-block", "exit 0 when an error rule is broken, too")
  .option("-o, --emit-feedback", "write findings to .kanzaki/reviews/ for a coding agent (default)")
  .option("--no-emit-feedback", "write no feedback file")
  .option("-v, --verbose", "also list the model, and every rule and file")
  .addHelpText(
    "after",
    "\nExit code: 0 passed, 1 an error rule is broken or the review was refused, 2 one was not checked.",
  )
  .action(async (flags: CheckFlags) => (await import("./check")).check(flags));

addReviewOptions(program.command("fix").description("review, show a fix for each finding, and write them if you agree"))
  .argument("[ids...]", "only these findings, as printed by kanzaki check")
  .option("-y, --yes", "write without asking")
  .addHelpText("after", "\nExit code: 0 no error is left, 1 an error was not fixed, 2 an error rule was not checked.")
  .action(async (ids: string[], flags: FixFlags) => (await import("./fix")).fix(ids, flags));

program
  .command("dismiss")
  .description("stop a finding from being reported, for the whole team")
  .argument("[ids...]", "as printed by kanzaki check, here or in CI")
  .option("--reason <text>", "why it is acceptable")
  .option("--range <range>", "where to look for an id from CI (default: what this branch adds to main)")
  .option("--prune", "delete the dismissals whose line or rule is gone")
  .action(async (ids: string[], flags: DismissFlags) => (await import("./dismiss")).dismissCommand(ids, flags));

const rules = program.command("rules").description("inspect and test the rules");

rules
  .command("check")
  .description("validate every rules file, and warn of likely mistakes")
  .option("-r, --rules <path>", "this rules file only")
  .action(async (flags: RulesFlags) => (await import("./rules")).checkRules(flags));

rules
  .command("for")
  .description("say which rules apply to a file, and why")
  .argument("<path>", "it need not exist yet")
  .option("-r, --rules <path>", "this rules file only")
  .action(async (path: string, flags: RulesFlags) => (await import("./rules")).rulesFor(path, flags));

const test = rules
  .command("test")
  .description("judge each rule's own bad and good examples")
  .option("-r, --rules <path>", "this rules file only")
  .option("--no-cache", "neither read nor write cached verdicts")
  .addHelpText("after", "\nExit code: 0 all were judged rightly, 1 one was misjudged, 2 one was not checked.");
addModelOptions(test).action(async (flags: RulesTestFlags) => (await import("./rules-test")).testRules(flags));

const replay = rules
  .command("replay")
  .description("review recent commits, to see which of them each rule would have stopped")
  .argument("[rule]", "only this one: its line, file:line, or some of its words")
  .option("--last <n>", "how many commits; a merge counts as one", "50")
  .option("--from <revision>", "the newest of them", "HEAD")
  .option("--preview", "only say what it would cost")
  .option("-y, --yes", "send without asking")
  .addOption(new Option("--format <name>", "what to print").choices(["text", "json"]).default("text"))
  .option("-v, --verbose", "list every commit and finding")
  .option("-r, --rules <path>", "this rules file only")
  .option("--changed-files-only", "show the model no file outside each commit")
  .option("--max-bytes <n>", "do not send a commit with more content than this (default: 2000000)")
  .option("--no-cache", "neither read nor write cached verdicts")
  .addHelpText("after", "\nExit code: 0 all was checked, whatever was found; 1 refused; 2 something was not checked.");
addModelOptions(replay).action(async (rule: string | undefined, flags: ReplayFlags) =>
  (await import("./replay/command")).replayCommand(rule, flags),
);

rules
  .command("stats")
  .description("say how often each rule was asked, broken, fixed and dismissed, and what it cost")
  .addOption(new Option("--format <name>", "what to print").choices(["text", "json"]).default("text"))
  .option("-r, --rules <path>", "this rules file only")
  .action(async (flags: RulesStatsFlags) => (await import("./rules-stats")).showRuleStatistics(flags));

addLearnCommands(program);

program
  .command("mcp")
  .description("serve the rules and reviews to a coding agent, over standard input and output")
  .action(async () => (await import("./mcp")).serve(version));

addAccountCommands(program);

program
  .command("usage")
  .description("show what was spent, by day and by feature, or set the daily limit")
  .option("--days <n>", "how far back to look", "30")
  .option("--limit-usd <amount>", "set what the gate and review-on-stage may spend in a day")
  .option("--limit-tokens <n>", "the same, for models with no known price")
  .action(async (flags: UsageFlags) => (await import("./usage")).usage(flags));

void runProgram(program);
