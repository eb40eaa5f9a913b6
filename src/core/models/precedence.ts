// Decides which settings apply, so that a key or a model's name meant for one place never goes to another.
import { choicesIn, issuerOf, parseChoices, VARIABLES, type Choices, type ModelSettings } from "./choices";
import { settingsOf, type Credentials } from "./credentials";
import { DEFAULT_PROVIDER, type Provider } from "./providers";

/** In order of precedence. A "flag" is also an editor's setting. */
type Place = "flag" | "environment" | ".env" | "login" | "server" | "default";

export interface Origin {
  place: Place;
  /** Its name there, when that is the environment or `.env`. */
  variable?: string;
}

export const BY_DEFAULT: Origin = { place: "default" };
export const FROM_LOGIN: Origin = { place: "login" };

export type SettingsSource = ModelSettings & { place: Place };

export interface WithOrigin<Value> {
  value: Value;
  origin: Origin;
}

export function givenSources(flags: Choices, env: NodeJS.ProcessEnv, dotEnv: NodeJS.ProcessEnv): SettingsSource[] {
  return [
    { ...parseChoices(flags), place: "flag" },
    { ...parseChoices(choicesIn(env)), place: "environment" },
    { ...parseChoices(choicesIn(dotEnv)), place: ".env" },
  ];
}

export function firstSetting<Name extends keyof ModelSettings>(sources: SettingsSource[], name: Name) {
  for (const source of sources) {
    const value = source[name];
    if (value !== undefined) {
      return { value, origin: { place: source.place, variable: VARIABLES[name] } };
    }
  }
  return undefined;
}

export function chooseProvider(given: SettingsSource[], stored: Credentials | undefined): WithOrigin<Provider> {
  const named = firstSetting(given, "provider");
  if (named) {
    return named;
  }
  const baseUrl = firstSetting(given, "baseUrl")?.value;
  if (baseUrl && baseUrl !== (stored && settingsOf(stored).baseUrl)) {
    return { value: DEFAULT_PROVIDER, origin: BY_DEFAULT };
  }
  const key = firstSetting(given, "apiKey");
  const issuer = stored?.baseUrl ? undefined : issuerOf(key?.value);
  if (key && issuer) {
    return { value: issuer, origin: key.origin };
  }
  return stored ? { value: stored.provider, origin: FROM_LOGIN } : { value: DEFAULT_PROVIDER, origin: BY_DEFAULT };
}

/** The sources, without keys and model names that are meant for another provider or server. */
export function sourcesFor(
  provider: Provider,
  given: SettingsSource[],
  stored: Credentials | undefined,
): SettingsSource[] {
  const isServer = firstSetting(given, "baseUrl") !== undefined;
  const own = given.map((source) => {
    const meantFor = source.provider ?? (isServer || stored?.baseUrl ? undefined : issuerOf(source.apiKey));
    return meantFor && meantFor !== provider ? { ...source, apiKey: undefined, model: undefined } : source;
  });
  const sources: SettingsSource[] =
    stored?.provider === provider && loginApplies(stored, own)
      ? [...own, { ...settingsOf(stored), place: "login" }]
      : own;

  const goesToProvider = firstSetting(sources, "baseUrl") === undefined;
  return sources.map((source) =>
    goesToProvider && (issuerOf(source.apiKey) ?? provider) !== provider ? { ...source, apiKey: undefined } : source,
  );
}

function loginApplies(stored: Credentials, given: SettingsSource[]): boolean {
  const saved = settingsOf(stored);
  const baseUrl = firstSetting(given, "baseUrl");
  if (baseUrl) {
    // A saved key may go to a gateway from the environment. A flag is not enough: a project's script could pass it.
    const isGateway = !saved.baseUrl && saved.apiKey !== undefined && baseUrl.origin.place === "environment";
    return isGateway || baseUrl.value === saved.baseUrl;
  }
  const hasOwnKey = firstSetting(given, "apiKey") !== undefined;
  if (saved.baseUrl) {
    // A provider and a key given together replace a saved server.
    return !(hasOwnKey && firstSetting(given, "provider"));
  }
  // A key replaces a subscription, and with it names such as "sonnet" that only the subscription knows.
  return saved.apiKey !== undefined || !hasOwnKey;
}
