import { t } from "@vscode/l10n";
import { examplesFor } from "./code-examples";
import * as texts from "./texts";

const english: texts.Say = (text) => text;
const japanese: texts.Say = (_, text) => text;

const code = { write: texts.code, title: () => t`Code`, summary: () => t`Bugs, security holes and weakened tests` };
const documents = {
  write: texts.documents,
  title: () => t`Documents and research`,
  summary: () => t`Sources, figures, reasoning and terms`,
};
const slides = {
  write: texts.presentations,
  title: () => t`Presentations`,
  summary: () => t`Slides written as text: their point, data and length`,
};

/** The rule sets that a project can begin with. */
export const STARTERS = {
  code: { ...code, language: "en" },
  documents: { ...documents, language: "en" },
  presentations: { ...slides, language: "en" },
  "code-ja": { ...code, language: "ja" },
  "documents-ja": { ...documents, language: "ja" },
  "presentations-ja": { ...slides, language: "ja" },
} as const;

export type StarterName = keyof typeof STARTERS;

export function isStarterName(name: string): name is StarterName {
  return Object.hasOwn(STARTERS, name);
}

/** Its examples are in the languages of the project's `paths`. */
export function starterText(name: StarterName, paths: string[] = []): string {
  const { write, language } = STARTERS[name];
  return write(language === "ja" ? japanese : english, examplesFor(paths));
}
