#!/usr/bin/env node
// Declares the commands. Each one's code is loaded when it runs, so that --version and --help cost nothing.
import { Command, Option } from "commander";
import { version } from "../../package.json";
import type { AddFlags } from "./kizu/scar-add";
import type { ListFlags } from "./kizu/scar-list";
import type { ResolveFlags } from "./kizu/scar-resolve";
import { runProgram, skipWasmOptimisation } from "./program";

const program = new Command("kizu")
  .description("Point at a coding agent's change with a scar, a comment that it must answer.")
  .version(version);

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
    (await import("./kizu/scar-add")).scarAdd(place, text.join(" "), flags),
  );

scar
  .command("list")
  .description("list the open scars")
  .argument("[paths...]", "only in these files or folders")
  .option("--resolved", "list the resolved ones instead, with their answers")
  .option("--json", "print JSON")
  .action(async (paths: string[], flags: ListFlags) => (await import("./kizu/scar-list")).scarList(paths, flags));

scar
  .command("resolve")
  .description("take scars out, and leave their files as they were")
  .argument("[scars...]", "each an id, a path:line, or a file or folder for all of its scars")
  .option("--all", "every open scar")
  .option("--answer <text>", "a reply to whoever left the scar")
  .action(async (names: string[], flags: ResolveFlags) =>
    (await import("./kizu/scar-resolve")).scarResolve(names, flags),
  );

void runProgram(program);
