// Declares the commands. Each one's code is loaded when it runs, so that --version and --help cost nothing.
import { Command, Option } from "commander";
import { version } from "../../../package.json";
import { AGENT_IDS, SCOPES } from "../../core/agents/agents";
import type { BaselineChoice } from "../../core/watch";
import { HOOK_COMMANDS } from "./hook";
import type { InitFlags } from "./init";
import type { AddFlags } from "./scar-add";
import type { ListFlags } from "./scar-list";
import type { ResolveFlags } from "./scar-resolve";
import { runProgram, skipWasmOptimisation } from "../program";

const program = new Command("kizu")
  .description(
    "Watch a coding agent's edits live, and point at one with a scar, a comment that it must answer.\n" +
      "With no command, it opens the live view. Press ? there for the keys.",
  )
  .version(version)
  .option("--attach", "open the live view in a split of tmux, zellij, kitty or Ghostty")
  .option("--resume", "keep the last baseline, instead of starting from HEAD")
  .option("--base <branch>", "show this branch's whole work since it left that one, committed or not")
  .helpCommand(true);

// The action is set only when no command is named. Otherwise a mistyped command would open the view.
if (process.argv.slice(2).every((word, index, words) => word.startsWith("-") || words[index - 1] === "--base")) {
  program.action(async ({ attach, ...choice }: { attach?: boolean } & BaselineChoice) =>
    attach ? (await import("./view/attach")).attach(choice) : (await import("./view/run")).runView(choice),
  );
}

const scar = program.command("scar").description("leave, list and resolve scars");

scar.hook("preAction", skipWasmOptimisation);

scar
  .command("add")
  .description("leave a scar on a line")
  .argument("<path:line>", "such as src/auth.ts:12")
  .argument("[text...]", "what to tell the agent")
  .addOption(new Option("--ask", 'ask a question (default text: "explain this change")').conflicts("reject"))
  .option("--reject", 'reject the change (default text: "revert this change")')
  .action(async (place: string, text: string[], flags: AddFlags) =>
    (await import("./scar-add")).scarAdd(place, text.join(" "), flags),
  );

scar
  .command("list")
  .description("list the open scars")
  .argument("[paths...]", "only in these files or folders")
  .option("--resolved", "list the resolved ones instead, with their answers")
  .option("--mine", "leave out those that came with a commit")
  .option("--json", "print JSON")
  .action(async (paths: string[], flags: ListFlags) => (await import("./scar-list")).scarList(paths, flags));

scar
  .command("resolve")
  .description("take scars out, and leave their files as they were")
  .argument("[scars...]", "each an id, a path:line, or a file or folder for all of its scars")
  .option("--all", "every open scar")
  .option("--answer <text>", "a reply to whoever left the scar")
  .action(async (names: string[], flags: ResolveFlags) => (await import("./scar-resolve")).scarResolve(names, flags));

program
  .command("init")
  .description("connect coding agents, so that scars reach them")
  .option("--agent <names>", `separated by commas: ${AGENT_IDS.join(", ")} (default: those in use)`)
  .addOption(new Option("--scope <scope>", "where the hooks go (default: project-local)").choices(SCOPES))
  .option("--review", "also review what the agent writes, and hand errors and serious bugs back")
  .option("--no-review", "turn that off again")
  .option("--non-interactive", "ask nothing")
  .action(async (flags: InitFlags) => (await import("./init")).init(flags));

program
  .command("teardown")
  .description("take out the hooks that init added")
  .option("--agent <names>", "only these agents")
  .addOption(new Option("--scope <scope>", "only this scope (default: both of the project's)").choices(SCOPES))
  .action(async (flags: InitFlags) => (await import("./teardown")).teardown(flags));

program
  .command("gate")
  .description("show what the review gate said at the last stop")
  .action(async () => (await import("./gate")).gate());

// Declared only for the help. kizu.ts runs these commands before this file is loaded.
for (const [name, description] of Object.entries(HOOK_COMMANDS)) {
  program
    .command(name)
    .description(description)
    .option("--review", "turn the review gate on")
    .option("--fallback", "act only in a project that init has connected");
}

void runProgram(program);
