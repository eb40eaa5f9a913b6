import { t } from "@vscode/l10n";
import * as texts from "./texts";

const english: texts.Say = (text) => text;
const japanese: texts.Say = (_, text) => text;

const code = { title: () => t`Code`, summary: () => t`Bugs, security holes and weakened tests` };
const documents = { title: () => t`Documents and research`, summary: () => t`Sources, figures, reasoning and terms` };
const slides = {
  title: () => t`Presentations`,
  summary: () => t`Slides written as text: their point, data and length`,
};

/** The rule sets that a project can begin with. */
export const STARTERS = {
  code: { ...code, language: "en", text: texts.code(english) },
  documents: { ...documents, language: "en", text: texts.documents(english) },
  presentations: { ...slides, language: "en", text: texts.presentations(english) },
  "code-ja": { ...code, language: "ja", text: texts.code(japanese) },
  "documents-ja": { ...documents, language: "ja", text: texts.documents(japanese) },
  "presentations-ja": { ...slides, language: "ja", text: texts.presentations(japanese) },
} as const;

export type StarterName = keyof typeof STARTERS;

export function isStarterName(name: string): name is StarterName {
  return Object.hasOwn(STARTERS, name);
}
