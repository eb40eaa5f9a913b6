// Core's messages name variables, flags and commands. In the editor they name its own settings and commands. This is
// done as they are translated, before their values are filled in, so a user's or a server's text is never changed.
import { config, t, type l10nJsonFormat } from "@vscode/l10n";

/** A key has no setting, so the whole sentence that names its variable is replaced. */
const KEY_SENTENCE = /(?=\S)[^.。]*KANZAKI_API_KEY[^.。]*[.。]/g;
const VARIABLE = /KANZAKI_([A-Z_]+)/g;
const FLAG = /--(max-bytes|model)\b/g;
const LOGIN = /kanzaki login( --[\w-]+( \{\d\})?)?/g;

/** Sets the language and the wording of t`…` on this thread. */
export function useEditorWording(bundle: l10nJsonFormat = {}): void {
  const get = (_: unknown, key: string) => {
    const message = bundle[key] ?? key;
    return reword(typeof message === "string" ? message : message.message);
  };
  config({ contents: new Proxy<l10nJsonFormat>(bundle, { get }) });
}

function reword(message: string): string {
  return message
    .replace(KEY_SENTENCE, () => t`Run kanzaki login.`)
    .replace(VARIABLE, (_, name: string) => settingFor(name))
    .replace(FLAG, (_, name: string) => settingFor(name))
    .replace(LOGIN, () => `Kanzaki: ${t`Choose Model`}`)
    .replace("kanzaki status", () => `Kanzaki: ${t`Choose Model`}`)
    .replace(/kanzaki usage --limit-\{\d\}/, () => `Kanzaki: ${t`Change Daily Limit`}`)
    .replace("kanzaki logout", () => `Kanzaki: ${t`Choose Model`} > ${t`Sign Out`}`)
    .replace("kanzaki init", () => `Kanzaki: ${t`Create Rules`}`);
}

/** CONTEXT_TOKENS and context-tokens both give kanzaki.contextTokens. */
function settingFor(name: string): string {
  return `kanzaki.${name.toLowerCase().replace(/[-_](\w)/g, (_, letter: string) => letter.toUpperCase())}`;
}
