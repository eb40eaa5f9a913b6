import { Option, type Command } from "commander";
import { PROVIDER_NAMES } from "../../core/models/providers";
import type { LoginFlags } from "./login";
import type { StatusFlags } from "./status";

const PROVIDER_CHOICES = PROVIDER_NAMES.join(" or ");

export function addAccountCommands(program: Command): void {
  const login = program
    .command("login")
    .description("save a way to reach a model, for every project")
    .option("-p, --provider <name>", `${PROVIDER_CHOICES}, with a key that is typed or piped in`)
    .addOption(new Option("--use-chatgpt", "sign in with ChatGPT").conflicts(["useClaude", "baseUrl"]))
    .addOption(new Option("--use-claude", "use your own Claude CLI").conflicts("baseUrl"))
    .option("--base-url <url>", "a local or compatible server, such as http://localhost:11434/v1");
  addPreferences(login).action(async (flags: LoginFlags) => (await import("./login")).login(flags));

  program
    .command("logout")
    .description("delete the saved login")
    .action(async () => console.log(await (await import("../../core/setup/login")).logout(process.env)));

  const status = program
    .command("status")
    .description("show the model in effect, and where each part came from")
    .option("--test", "make one tiny request, and exit 1 unless the model can review");
  addModelOptions(status).action(async (flags: StatusFlags) => (await import("./status")).status(flags));
}

/** For every command that uses a model. The flags are `Choices`. */
export function addModelOptions(command: Command): Command {
  command
    .optionsGroup("Model:")
    .option("-p, --provider <name>", PROVIDER_CHOICES)
    .option("--api-key <key>", "the key; KANZAKI_API_KEY keeps it out of the shell's history")
    .option("--base-url <url>", "a Chat Completions server, such as http://localhost:11434/v1");
  return addPreferences(command).optionsGroup("Options:");
}

function addPreferences(command: Command): Command {
  return command
    .option("-m, --model <name>", "the model's name")
    .option("--concurrency <n>", "how many requests the model takes at once")
    .option("--context-tokens <n>", "the model's window")
    .option("--timeout <seconds>", "how long a request may stay silent")
    .option("--effort <level>", "how hard the model thinks: low, medium, high, or auto to suit each task");
}
