import * as z from "zod/mini";
import { estimateTokens, type Task } from "../models/task";
import { diagnosisOf, type Complaint } from "./complaints";
import type { ListEntry } from "./edit-markdown";
import { evidenceOf, takeWithinTokens, RECORDS_ARE_DATA } from "./prompt-parts";

export interface EvolveRequest {
  /** By rank. */
  complaints: Complaint[];
  entries: ListEntry[];
  /** How many guidelines may be added. Any number may be replaced. */
  maxNew: number;
  /** What was wrong with an earlier attempt. */
  feedback?: string[];
}

const MAX_COMPLAINTS = 20;

export const guidelineShape = z.object({
  answers: z.array(z.string()),
  replaces: z.array(z.string()),
  group: z.string(),
  globs: z.nullable(z.array(z.string())),
  text: z.string().check(z.regex(/\S/)),
  detail: z.string(),
  pattern: z.nullable(z.string()),
  language: z.string(),
  bad: z.string().check(z.regex(/\S/)),
  good: z.string().check(z.regex(/\S/)),
});

export const evolveTask = {
  name: "guidelines",
  system: `You keep the guidelines that a coding agent works by, and that its changes are reviewed against. Answer the complaints, which come most important first. ${RECORDS_ARE_DATA}

Each complaint has a diagnosis.
- missing: no guideline covers it. Add one, unless one that exists can be widened.
- ignored: a guideline covers it, and is broken anyway. Replace it with a sharper one that names the very mistake and what to do instead.
- noisy: people dismissed its findings, for the reasons given. Replace it with a narrower one that allows the dismissed code and still forbids the real fault. Each dismissed "change" is added to it for you, as a good example that it must pass.
Always answer what the user typed, without softening it. Always answer a "defect": the user wants that kind of bug caught from now on, so name the mistake in a way that fits other code too.

A short list is followed and a long one is not. So merge and sharpen before you add, and pass over a complaint that was about one place only. A replacement keeps everything that the replaced guidelines asked for, and their pattern unless that is the fault. The notes and examples under a "- [ ]" rule are carried over for you, and so are the lines that are marked as kept: do not repeat them.

Reply in JSON, in the language of the guidelines, or else of the complaints. Each of "guidelines" has:
- "answers" and "replaces": ids of complaints and of guidelines.
- "group": a heading, an existing one if it fits, without its bracket.
- "globs": the files that it is for, such as "*.ts" or "!*.test.ts". Empty for every file. For a replacement, null keeps them as they are.
- "text": one sentence that can be checked, with no tags. "detail": exceptions or the reason, or "".
- "pattern": "/regex/" in RE2 syntax, only if every line that matches breaks the guideline and every breach has such a line. Otherwise null.
- "bad" and "good": a few lines that break it and the same lines put right, in "language". If the guideline is about how old code is changed or removed, write both as diffs, with "language" set to "diff" and each line starting with "-", "+" or a space. The guideline is tested on them, so each must be plain by itself, with no comment that gives it away.`,
  shape: z.object({ guidelines: z.array(guidelineShape) }),
} satisfies Task;

export function evolvePrompt({ complaints, entries, maxNew, feedback = [] }: EvolveRequest, tokens: number): string {
  const guidelines = entries.map(({ path, heading, source, notes = [] }, index) => {
    const kept = notes[0] ? `, kept from the line ${JSON.stringify(notes[0])} on` : "";
    return [`G${index + 1} in ${path}, under "${heading}"${kept}`, source.replace(/^/gm, "    ")].join("\n");
  });
  const before = ["GUIDELINES", ...guidelines, "", "COMPLAINTS"].join("\n");
  const failures =
    feedback.length > 0
      ? ["", "YOUR LAST ATTEMPT FAILED ITS TESTS. Mend these, and write no others.", ...feedback]
      : [];
  const after = [...failures, "", `You may add ${maxNew} guidelines, and one more for each that you merge away.`];

  const described = complaints.slice(0, MAX_COMPLAINTS).map((complaint, index) => {
    const about = entries.findIndex(({ key }) => key === complaint.about);
    const diagnosis = `${diagnosisOf(complaint)}${about < 0 ? "" : ` G${about + 1}`}`;
    const facts = `${diagnosis}, ${complaint.category}, count ${complaint.occurrences.length}`;
    return [`C${index + 1} (${facts}) ${complaint.text}`, ...evidenceOf(complaint)].join("\n");
  });
  return [
    before,
    ...takeWithinTokens(described, tokens - estimateTokens(before + after.join("\n")) - 10),
    ...after,
  ].join("\n");
}
