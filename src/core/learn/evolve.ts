// The one step that turns complaints into guidelines, for `learn` and `refine` alike.
import type * as z from "zod/mini";
import type { Example } from "../rules";
import { splitEditorLines } from "../text/lines";
import { oneLine, printable } from "../text/printable";
import type { TaskRunner } from "../models/task-runner";
import { isNoisy, type Complaint } from "./complaints";
import type { ListEntry } from "./edit-markdown";
import { evolveTask, evolvePrompt, type EvolveRequest, type guidelineShape } from "./evolve-prompt";
import { itemsWithIds } from "./prompt-parts";

export interface Guideline {
  answers: Complaint[];
  /** What it sharpens or merges. */
  replaces: ListEntry[];
  group: string;
  globs: string[];
  text: string;
  detail: string[];
  /** With its slashes, when a pattern can decide the rule. */
  pattern?: string;
  examples: Example[];
}

/** Asks the model for guidelines. Drops those that answer nothing, replace an entry twice, or exceed `maxNew`. */
export async function evolve(request: EvolveRequest, runner: TaskRunner): Promise<Guideline[]> {
  const reply = await runner.ask(evolveTask, evolvePrompt(request, runner.tokensAvailable(evolveTask)));

  const guidelines: Guideline[] = [];
  let { maxNew } = request;
  for (const guideline of reply.guidelines.map((written) => guidelineOf(written, request))) {
    const { answers, replaces } = guideline;
    const replaced = new Set(replaces.map(wordsOf)).size;
    const isTaken = guidelines.some((other) => other.replaces.some((entry) => replaces.includes(entry)));
    if (!isTaken && (answers.length > 0 || replaced > 1) && (replaced > 0 || maxNew > 0)) {
      guidelines.push(guideline);
      maxNew += replaced - 1;
    }
  }
  return guidelines;
}

function guidelineOf(written: z.output<typeof guidelineShape>, { complaints, entries }: EvolveRequest): Guideline {
  const answers = itemsWithIds(complaints, "C", written.answers);
  const noisy = entries.filter(({ key }) => answers.some((it) => isNoisy(it) && it.about === key));
  const chosen = [...noisy, ...itemsWithIds(entries, "G", written.replaces)];
  // A rule and the guide's item that repeats it change together.
  const isDuplicate = (entry: ListEntry) =>
    chosen.some((it) => wordsOf(it) === wordsOf(entry) && (it.kind === "item" || entry.kind === "item"));
  const replaces = [...new Set([...chosen, ...entries.filter(isDuplicate)])];

  const language = /^[\w+#-]*/.exec(written.language.trim())?.[0] ?? "";
  return {
    answers,
    replaces,
    group: asHeadingTitle(written.group),
    globs: written.globs?.map(asLine).filter(Boolean) ?? replaces.find(({ kind }) => kind === "rule")?.globs ?? [],
    text: asLine(written.text),
    detail: [asLine(written.detail)].filter(Boolean),
    pattern: written.pattern ? asPattern(asLine(written.pattern)) : undefined,
    examples: (["bad", "good"] as const).map((kind) => ({ kind, language, lines: asCode(written[kind]) })),
  };
}

function wordsOf({ text }: ListEntry): string {
  return text.replaceAll("`", "");
}

export function asLine(text: string): string {
  return printable(oneLine(text));
}

export function asHeadingTitle(text: string): string {
  return asLine(text).replace(/^#+\s*|\s*[(（].*/g, "");
}

/** Models leave off the slashes, and do not escape those inside. */
export function asPattern(text: string): string {
  const [, source = text, flags = ""] = /^\/(.+)\/([a-z]*)$/.exec(text) ?? [];
  return `/${source.replace(/\\.|\//g, (match) => (match === "/" ? "\\/" : match))}/${flags}`;
}

/** Without the fence that some put around it. */
export function asCode(text: string): string[] {
  const code = /^\s*```.*\n([^]*)\n```\s*$/.exec(text)?.[1] ?? text;
  return splitEditorLines(code.replace(/^\s*\n/, "").trimEnd()).map(printable);
}
