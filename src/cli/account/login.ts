import { parseChoices, type Choices } from "../../core/models/choices";
import { credentialsPath, saveCredentials, type Credentials } from "../../core/models/credentials";
import { PROVIDERS } from "../../core/models/providers";
import { loginWithChatGpt, loginWithClaudeCli, loginWithKey, loginWithServer } from "../../core/setup/login";
import { KanzakiError } from "../../core/system/error";
import { refuseIfEditorHasNoKeyboard } from "../no-keyboard";
import { openBrowser } from "./browser";
import { chooseModelOf } from "./choose-model";
import { readKey } from "./read-key";
import { status } from "./status";

export interface LoginFlags extends Choices {
  useChatgpt?: boolean;
  useClaude?: boolean;
}

const WITH_KEYS = Object.entries(PROVIDERS).map(
  ([name, { label }]) => `  kanzaki login --provider ${name.padEnd(12)} your ${label} key`,
);
const WAYS_TO_LOG_IN = `Choose a way to reach a model:

${WITH_KEYS.join("\n")}
  kanzaki login --use-chatgpt           your ChatGPT plan
  kanzaki login --use-claude            your own Claude CLI
  kanzaki login --base-url <url>        a local or compatible server
`;

export async function login(flags: LoginFlags): Promise<void> {
  const credentials = await obtainCredentials(flags);
  if (!credentials) {
    process.stderr.write(WAYS_TO_LOG_IN);
    process.exitCode = 1;
    return;
  }
  await saveCredentials(credentials, process.env);
  // A variable may override what was saved, so show what is in effect.
  console.log(`Saved to ${credentialsPath(process.env)}. In effect here:\n`);
  await status({});
  console.log("\nRun kanzaki status --test to try it.");
}

async function obtainCredentials(flags: LoginFlags): Promise<Credentials | undefined> {
  // A bad flag is refused before the user has typed a key.
  const { provider, baseUrl, model } = parseChoices(flags);
  if (provider && (flags.useChatgpt || flags.useClaude) && provider !== (flags.useClaude ? "anthropic" : "openai")) {
    throw new KanzakiError("bad-input", `--provider ${provider} does not go with that sign-in. Leave it out.`);
  }

  if (flags.useChatgpt) {
    return loginWithChatGpt(flags, { env: process.env, openBrowser });
  }
  if (flags.useClaude) {
    return loginWithClaudeCli(flags, process.env);
  }
  if (baseUrl) {
    const { apiKey } = parseChoices({ apiKey: await readKey(`Key for ${baseUrl} (leave it empty if it needs none)`) });
    return loginWithServer({ ...flags, apiKey, model: model ?? (await chooseModelOf({ url: baseUrl, apiKey })) });
  }
  if (!provider) {
    return undefined;
  }
  const apiKey = await readKey(`Key for ${provider}`);
  if (apiKey === "") {
    refuseIfEditorHasNoKeyboard();
  }
  return loginWithKey({ ...flags, apiKey });
}
