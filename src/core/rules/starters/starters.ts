import { t } from "@vscode/l10n";
import * as english from "./english";
import * as japanese from "./japanese";

const code = { title: () => t`Code`, summary: () => t`Bugs, security holes and weakened tests` };
const documents = { title: () => t`Documents and research`, summary: () => t`Sources, figures, reasoning and terms` };
const slides = {
  title: () => t`Presentations`,
  summary: () => t`Slides written as text: their point, data and length`,
};

/** The rule sets that a project can begin with. */
export const STARTERS = {
  code: { ...code, language: "en", text: english.code },
  documents: { ...documents, language: "en", text: english.documents },
  presentations: { ...slides, language: "en", text: english.presentations },
  "code-ja": { ...code, language: "ja", text: japanese.code },
  "documents-ja": { ...documents, language: "ja", text: japanese.documents },
  "presentations-ja": { ...slides, language: "ja", text: japanese.presentations },
} as const;

export type StarterName = keyof typeof STARTERS;

export function isStarterName(name: string): name is StarterName {
  return Object.hasOwn(STARTERS, name);
}
