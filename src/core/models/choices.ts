import { t } from "@vscode/l10n";
import { KanzakiError } from "../system/error";
import { EFFORTS, type Effort } from "./model";
import { PROVIDER_NAMES, PROVIDERS, type Provider } from "./providers";

/** Each choice, with the variable that sets it. */
export const VARIABLES = {
  provider: "KANZAKI_PROVIDER",
  model: "KANZAKI_MODEL",
  apiKey: "KANZAKI_API_KEY",
  baseUrl: "KANZAKI_BASE_URL",
  concurrency: "KANZAKI_CONCURRENCY",
  contextTokens: "KANZAKI_CONTEXT_TOKENS",
  timeout: "KANZAKI_TIMEOUT",
  effort: "KANZAKI_EFFORT",
} as const;

/** As a person typed them. */
export type Choices = Partial<Record<keyof typeof VARIABLES, string>>;
export type ModelSettings = ReturnType<typeof parseChoices>;

export function choicesIn(variables: NodeJS.ProcessEnv): Choices {
  return Object.fromEntries(Object.entries(VARIABLES).map(([choice, name]) => [choice, variables[name]]));
}

/** A blank choice is no choice: CI sets a missing secret to the empty string. */
export function parseChoices(
  choices: Choices,
  nameOf = (name: keyof Choices) => t`${VARIABLES[name]} (or its flag or setting)`,
) {
  const read = <Value>(name: keyof Choices, parse: (text: string) => Value) => {
    const text = choices[name]?.trim();
    return text ? parse(text) : undefined;
  };
  const count = (name: keyof Choices, least: number) => read(name, (text) => parseCount(text, nameOf(name), least));
  return {
    provider: read("provider", parseProvider),
    model: read("model", String),
    apiKey: read("apiKey", parseKey),
    baseUrl: read("baseUrl", parseUrl),
    concurrency: count("concurrency", 1),
    contextTokens: count("contextTokens", 2000),
    timeout: count("timeout", 1),
    effort: read("effort", (text) => parseEffort(text, nameOf("effort"))),
  };
}

/** The provider that issued a key, when its form leaves no doubt. */
export function issuerOf(apiKey: string | undefined): Provider | undefined {
  return PROVIDER_NAMES.find((name) => PROVIDERS[name].keyPattern.test(apiKey ?? ""));
}

function parseProvider(name: string): Provider {
  if (!Object.hasOwn(PROVIDERS, name.toLowerCase())) {
    throw new KanzakiError(
      "bad-input",
      t`"${name}" is not a provider. Use one of these: ${PROVIDER_NAMES.join(", ")}. For another server, give its base URL.`,
    );
  }
  return name.toLowerCase() as Provider;
}

/** "auto" leaves it to each task. */
function parseEffort(text: string, name: string): Effort | "auto" {
  const effort = (["auto", ...EFFORTS] as const).find((it) => it === text.toLowerCase());
  if (!effort) {
    throw new KanzakiError("bad-input", t`${name} is "${text}". Use auto, low, medium or high.`);
  }
  return effort;
}

function parseKey(text: string): string {
  if (!/^[!-~]+$/.test(text)) {
    throw new KanzakiError(
      "bad-input",
      t`The key holds a space, a line break or a character that no key has. Copy it again, with nothing around it.`,
    );
  }
  return text;
}

/** The refusal does not quote the text, which may hold a password. */
export function parseUrl(text: string, name = t`The base URL`): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw new KanzakiError(
      "bad-input",
      t`${name} is not valid. Write it as http://localhost:11434/v1, with no password or query in it.`,
    );
  }
  // People paste the address of a whole request.
  return url.origin + url.pathname.replace(/(\/chat\/completions|\/messages|\/responses)?\/*$/, "");
}

export function isLoopback({ hostname }: URL): boolean {
  return /^((.+\.)?localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/.test(hostname);
}

function parseCount(text: string, name: string, least: number): number {
  if (!/^\d{1,9}$/.test(text) || Number(text) < least) {
    throw new KanzakiError("bad-input", t`${name} is "${text}". Use a whole number, ${least} or more.`);
  }
  return Number(text);
}
