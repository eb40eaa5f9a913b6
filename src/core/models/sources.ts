// Decides which of the user's settings count, so that a key or a model's name meant for one place never goes to another.
import { choicesIn, issuerOf, parseChoices, VARIABLES, type Choices, type Provider, type Settings } from "./choices";
import { settingsOf, type Credentials } from "./credentials";

/** From the strongest to the weakest. A "flag" is also an editor's setting. */
type Place = "flag" | "environment" | ".env" | "login" | "default";

export interface Origin {
  place: Place;
  /** Its name there, when that is the environment or `.env`. */
  variable?: string;
}

export const BY_DEFAULT: Origin = { place: "default" };
export const FROM_LOGIN: Origin = { place: "login" };

export type Source = Settings & { place: Place };

export interface Sourced<Value> {
  value: Value;
  origin: Origin;
}

export function givenSources(flags: Choices, env: NodeJS.ProcessEnv, dotEnv: NodeJS.ProcessEnv): Source[] {
  return [
    { ...parseChoices(flags), place: "flag" },
    { ...parseChoices(choicesIn(env)), place: "environment" },
    { ...parseChoices(choicesIn(dotEnv)), place: ".env" },
  ];
}

export function strongest<Name extends keyof Settings>(sources: Source[], name: Name) {
  for (const source of sources) {
    const value = source[name];
    if (value !== undefined) {
      return { value, origin: { place: source.place, variable: VARIABLES[name] } };
    }
  }
  return undefined;
}

export function chooseProvider(given: Source[], stored: Credentials | undefined): Sourced<Provider> {
  const named = strongest(given, "provider");
  if (named) {
    return named;
  }
  const baseUrl = strongest(given, "baseUrl")?.value;
  if (baseUrl && baseUrl !== (stored && settingsOf(stored).baseUrl)) {
    return { value: "openai", origin: BY_DEFAULT };
  }
  const key = strongest(given, "apiKey");
  const issuer = stored?.baseUrl ? undefined : issuerOf(key?.value);
  if (key && issuer) {
    return { value: issuer, origin: key.origin };
  }
  return stored ? { value: stored.provider, origin: FROM_LOGIN } : { value: "openai", origin: BY_DEFAULT };
}

/** The sources, each without what it holds for another provider or server. */
export function sourcesFor(provider: Provider, given: Source[], stored: Credentials | undefined): Source[] {
  const isServer = strongest(given, "baseUrl") !== undefined;
  const own = given.map((source) => {
    const meantFor = source.provider ?? (isServer || stored?.baseUrl ? undefined : issuerOf(source.apiKey));
    return meantFor && meantFor !== provider ? { ...source, apiKey: undefined, model: undefined } : source;
  });
  const sources: Source[] =
    stored?.provider === provider && loginCounts(stored, own)
      ? [...own, { ...settingsOf(stored), place: "login" }]
      : own;

  const goesToProvider = strongest(sources, "baseUrl") === undefined;
  return sources.map((source) =>
    goesToProvider && (issuerOf(source.apiKey) ?? provider) !== provider ? { ...source, apiKey: undefined } : source,
  );
}

function loginCounts(stored: Credentials, given: Source[]): boolean {
  const saved = settingsOf(stored);
  const baseUrl = strongest(given, "baseUrl");
  if (baseUrl) {
    // A provider's key follows the user's own environment to a gateway. A flag may come from a project's script.
    const isGateway = !saved.baseUrl && saved.apiKey !== undefined && baseUrl.origin.place === "environment";
    return isGateway || baseUrl.value === saved.baseUrl;
  }
  const hasOwnKey = strongest(given, "apiKey") !== undefined;
  if (saved.baseUrl) {
    // A provider and a key are a whole setup of their own.
    return !(hasOwnKey && strongest(given, "provider"));
  }
  // A key replaces a subscription, and with it names such as "sonnet" that only the subscription knows.
  return saved.apiKey !== undefined || !hasOwnKey;
}
