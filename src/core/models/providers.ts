// The command line loads this at each start, so it imports nothing.

/** `api` is spoken with the provider itself, and `serverApi` with a server at another base URL. */
export const PROVIDERS = {
  openai: {
    label: "OpenAI",
    api: "responses",
    // Other servers enforce a schema on Chat Completions only.
    serverApi: "chat",
    model: "gpt-6.2-sol",
    url: "https://api.openai.com/v1",
    urlVariable: "OPENAI_BASE_URL",
    // Many other services start their keys with a bare "sk-".
    keyPattern: /^sk-(proj|svcacct)-|T3BlbkFJ/,
  },
  anthropic: {
    label: "Anthropic",
    api: "messages",
    serverApi: "messages",
    model: "claude-sonnet-5-6",
    url: "https://api.anthropic.com",
    urlVariable: "ANTHROPIC_BASE_URL",
    keyPattern: /^sk-ant-/,
  },
} as const;

export type Provider = keyof typeof PROVIDERS;
export type Api = (typeof PROVIDERS)[Provider]["api" | "serverApi"] | "claude-cli";

export const PROVIDER_NAMES = Object.keys(PROVIDERS) as Provider[];
/** Most servers speak its API. */
export const DEFAULT_PROVIDER: Provider = "openai";
