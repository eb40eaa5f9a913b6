// Declares `learn` and `refine`. Each one's code is loaded when it runs.
import { InvalidArgumentError, Option, type Command } from "commander";
import { addModelOptions } from "./account/commands";
import type { LearnFlags } from "./learn";
import type { RefineFlags } from "./refine";

const MOST_ITERATIONS = 50;

export function addLearnCommands(program: Command): void {
  const learn = program
    .command("learn")
    .description("propose rules from your scars, repeated findings, dismissals and changed conventions")
    .option("-g, --grudge <complaints...>", "also learn from these, in your own words")
    .addOption(
      new Option("--draft [paths...]", "draft rules from the project's convention files, or from these").conflicts(
        "grudge",
      ),
    )
    .option("-y, --yes", "accept every proposal, except one that you refused before")
    .option("--no-cache", "ask the model again, though nothing has changed");
  addModelOptions(learn).action(async (flags: LearnFlags) => (await import("./learn")).learnCommand(flags));

  program
    .command("refine")
    .description("train a CLAUDE.md: the Claude CLI writes an app by it, and the app's faults improve it")
    .option("-i, --iterations <n>", "how many apps to write", parseIterations, 3)
    .option("-m, --model <name>", "for every phase", "sonnet")
    .option("--generation-model <name>", "for writing the app")
    .option("--review-model <name>", "for reviewing it")
    .option("--evolution-model <name>", "for evolving the guidelines")
    .option("-g, --grudge <complaints...>", "complaints of your own, to begin with")
    .option("-o, --output <folder>", "where the results go", "./output")
    .option("--budget <usd>", "the most that one iteration may cost", parseBudget, 5)
    .option("--app-description <text>", "the app to write", "a task management app")
    .addOption(choice("--backend <name>", "its server", ["express", "fastify"]))
    .addOption(choice("--database <name>", "its database", ["sqlite", "postgres"]))
    .addOption(choice("--styling <name>", "its styles", ["tailwind", "css-modules"]))
    .option("--preserve-projects", "keep each app in the output folder")
    .option("--skip-permissions", "let the Claude CLI run anything, anywhere, while it writes the app")
    .option("--force", "replace what an earlier run left in the output folder, CLAUDE.md included")
    .option("--verbose", "list each finding")
    .action(async (flags: RefineFlags) => (await import("./refine")).refineCommand(flags));
}

function choice(flags: string, description: string, names: string[]): Option {
  return new Option(flags, description).choices(names).default(names[0]);
}

function parseIterations(text: string): number {
  if (!/^[1-9]\d*$/.test(text) || Number(text) > MOST_ITERATIONS) {
    throw new InvalidArgumentError(`Use a whole number from 1 to ${MOST_ITERATIONS}.`);
  }
  return Number(text);
}

function parseBudget(text: string): number {
  if (!/^\d*\.?\d+$/.test(text) || Number(text) === 0) {
    throw new InvalidArgumentError("Use a number of dollars above 0, such as 5 or 0.5.");
  }
  return Number(text);
}
