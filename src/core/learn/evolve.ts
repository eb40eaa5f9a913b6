// The one step that turns complaints into guidelines, for `learn` and `refine` alike.
import type * as z from "zod/mini";
import type { Example } from "../rules";
import { splitEditorLines } from "../text/lines";
import { oneLine, printable } from "../text/printable";
import type { Adviser } from "./adviser";
import { isNoisy, type Complaint } from "./complaints";
import type { Entry } from "./document";
import { evolveTask, promptFor, type Evolution, type writtenShape } from "./evolve-prompt";
import { named } from "./prompt";

export interface Guideline {
  answers: Complaint[];
  /** What it sharpens or merges. */
  replaces: Entry[];
  group: string;
  globs: string[];
  text: string;
  detail: string[];
  /** With its slashes, when a pattern can decide the rule. */
  pattern?: string;
  examples: Example[];
}

/** No two of the guidelines replace the same entry, and each answers a complaint or merges entries. */
export async function evolve(evolution: Evolution, adviser: Adviser): Promise<Guideline[]> {
  const reply = await adviser.ask(evolveTask, promptFor(evolution, adviser.roomFor(evolveTask)));

  const guidelines: Guideline[] = [];
  let { room } = evolution;
  for (const guideline of reply.guidelines.map((written) => guidelineOf(written, evolution))) {
    const { answers, replaces } = guideline;
    const replaced = new Set(replaces.map(wordsOf)).size;
    const isTaken = guidelines.some((other) => other.replaces.some((entry) => replaces.includes(entry)));
    if (!isTaken && (answers.length > 0 || replaced > 1) && (replaced > 0 || room > 0)) {
      guidelines.push(guideline);
      room += replaced - 1;
    }
  }
  return guidelines;
}

function guidelineOf(written: z.output<typeof writtenShape>, { complaints, entries }: Evolution): Guideline {
  const answers = named(complaints, "C", written.answers);
  const noisy = entries.filter(({ key }) => answers.some((it) => isNoisy(it) && it.about === key));
  const chosen = [...noisy, ...named(entries, "G", written.replaces)];
  // A rule and the guide's item that repeats it change together.
  const isTwin = (entry: Entry) =>
    chosen.some((it) => wordsOf(it) === wordsOf(entry) && (it.kind === "item" || entry.kind === "item"));
  const replaces = [...new Set([...chosen, ...entries.filter(isTwin)])];

  const language = /^[\w+#-]*/.exec(written.language.trim())?.[0] ?? "";
  return {
    answers,
    replaces,
    group: asLine(written.group).replace(/^#+\s*|\s*[(（].*/g, ""),
    globs: written.globs?.map(asLine).filter(Boolean) ?? replaces.find(({ kind }) => kind === "rule")?.globs ?? [],
    text: asLine(written.text),
    detail: [asLine(written.detail)].filter(Boolean),
    pattern: written.pattern ? asPattern(asLine(written.pattern)) : undefined,
    examples: (["bad", "good"] as const).map((kind) => ({ kind, language, lines: asCode(written[kind]) })),
  };
}

function wordsOf({ text }: Entry): string {
  return text.replaceAll("`", "");
}

function asLine(text: string): string {
  return printable(oneLine(text));
}

/** Models leave off the slashes, and do not escape those inside. */
function asPattern(text: string): string {
  const [, source = text, flags = ""] = /^\/(.+)\/([a-z]*)$/.exec(text) ?? [];
  return `/${source.replace(/\\.|\//g, (match) => (match === "/" ? "\\/" : match))}/${flags}`;
}

/** Without the fence that some put around it. */
function asCode(text: string): string[] {
  const code = /^\s*```.*\n([^]*)\n```\s*$/.exec(text)?.[1] ?? text;
  return splitEditorLines(code.replace(/^\s*\n/, "").trimEnd()).map(printable);
}
