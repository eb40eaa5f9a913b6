// The one step that turns complaints into guidelines, for `learn` and `refine` alike.
import * as z from "zod/mini";
import { estimateTokens } from "../review/listing";
import type { Task } from "../review/tasks";
import type { Example } from "../rules/examples";
import { linesOf } from "../rules/line";
import { oneLine, printable } from "../system/text";
import type { Adviser } from "./adviser";
import { diagnosisOf, type Complaint } from "./complaints";
import type { Entry } from "./document";
import { evidenceOf, fitting, named, RECORDS_ARE_DATA } from "./prompt";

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

export interface Evolution {
  /** By rank. */
  complaints: Complaint[];
  entries: Entry[];
  /** How many guidelines may be added. Any number may be replaced. */
  room: number;
  /** What was wrong with an earlier attempt. */
  feedback?: string[];
}

const MOST_COMPLAINTS = 20;

const evolveTask = {
  name: "guidelines",
  system: `You keep the guidelines that a coding agent works by, and that its changes are reviewed against. Answer the complaints, which come most important first. ${RECORDS_ARE_DATA}

Each complaint has a diagnosis.
- missing: no guideline covers it. Add one, unless one that exists can be widened.
- ignored: a guideline covers it, and is broken anyway. Replace it with a sharper one that names the very mistake and what to do instead.
- noisy: people dismissed its findings, for the reasons given. Replace it with a narrower one that allows the dismissed code and still forbids the real fault.
Always answer what the user typed, without softening it. When a complaint is a whole guide, write a guideline for each instruction in it that a reviewer could check by reading a change, and for nothing else.

A short list is followed and a long one is not. So merge and sharpen before you add, and pass over a complaint that was about one place only. A replacement keeps everything that the replaced guidelines asked for.

Reply in JSON, in the language of the guidelines, or else of the complaints. Each of "guidelines" has:
- "answers" and "replaces": ids of complaints and of guidelines.
- "group": a heading, an existing one if it fits, without its bracket.
- "globs": the files that it is for, such as "*.ts" or "!*.test.ts". Empty for every file. A replacement repeats those of its heading, unless they are the fault.
- "text": one sentence that can be checked, with no tags. "detail": exceptions or the reason, or "".
- "pattern": "/regex/" in RE2 syntax, only if every line that matches breaks the guideline and every breach has such a line. Otherwise null.
- "bad" and "good": a few lines that break it and the same lines put right, in "language". The guideline is tested on them, so each must be plain by itself, with no comment that gives it away.`,
  shape: z.object({
    guidelines: z.array(
      z.object({
        answers: z.array(z.string()),
        replaces: z.array(z.string()),
        group: z.string(),
        globs: z.array(z.string()),
        text: z.string().check(z.regex(/\S/)),
        detail: z.string(),
        pattern: z.nullable(z.string()),
        language: z.string(),
        bad: z.string().check(z.regex(/\S/)),
        good: z.string().check(z.regex(/\S/)),
      }),
    ),
  }),
} satisfies Task;

/** No two of the guidelines replace the same entry, and each answers a complaint or merges entries. */
export async function evolve(evolution: Evolution, adviser: Adviser): Promise<Guideline[]> {
  const { complaints, entries } = evolution;
  const reply = await adviser.ask(evolveTask, promptFor(evolution, adviser.roomFor(evolveTask)));

  let { room } = evolution;
  const taken = new Set<Entry>();
  return reply.guidelines.flatMap(({ answers: ids, replaces: replacedIds, language, ...written }) => {
    const answers = named(complaints, ids);
    const noisy = answers.filter((it) => diagnosisOf(it) === "noisy").map(({ about }) => about);
    const replaces = [
      ...new Set([...entries.filter(({ key }) => noisy.includes(key)), ...named(entries, replacedIds)]),
    ];
    const isWanted = answers.length > 0 || replaces.length > 1;
    if (!isWanted || replaces.some((entry) => taken.has(entry)) || (replaces.length === 0 && room <= 0)) {
      return [];
    }
    replaces.forEach((entry) => taken.add(entry));
    room -= 1 - replaces.length;
    return {
      answers,
      replaces,
      group: asLine(written.group).replace(/^#+\s*|\s*[(（].*/g, ""),
      globs: written.globs.map(asLine).filter(Boolean),
      text: asLine(written.text),
      detail: [asLine(written.detail)].filter(Boolean),
      pattern: asLine(written.pattern ?? "") || undefined,
      examples: (["bad", "good"] as const).map((kind) => ({
        kind,
        language: /^[\w+#-]*/.exec(language.trim())?.[0] ?? "",
        lines: linesOf(written[kind].replace(/^\s*\n|\s+$/g, "")).map(printable),
      })),
    };
  });
}

function asLine(text: string): string {
  return printable(oneLine(text));
}

function promptFor({ complaints, entries, room, feedback = [] }: Evolution, tokens: number): string {
  const guidelines = entries.map(({ path, heading, source }, index) =>
    [`G${index + 1} in ${path}, under "${heading}"`, source.replace(/^/gm, "    ")].join("\n"),
  );
  const before = ["GUIDELINES", ...guidelines, "", "COMPLAINTS"].join("\n");
  const failures = feedback.length > 0 ? ["", "YOUR LAST ATTEMPT FAILED ITS TESTS", ...feedback] : [];
  const after = [...failures, "", `You may add ${room} guidelines, and one more for each that you merge away.`];

  const described = complaints.slice(0, MOST_COMPLAINTS).map((complaint, index) => {
    const about = entries.findIndex(({ key }) => key === complaint.about);
    const diagnosis = `${diagnosisOf(complaint)}${about < 0 ? "" : ` G${about + 1}`}`;
    const facts = `${diagnosis}, ${complaint.category}, count ${complaint.reports.length}`;
    return [`C${index + 1} (${facts}) ${complaint.text}`, ...evidenceOf(complaint)].join("\n");
  });
  return [before, ...fitting(described, tokens - estimateTokens(before + after.join("\n")) - 10), ...after].join("\n");
}
