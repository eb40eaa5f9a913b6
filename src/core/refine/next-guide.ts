// From one version of CLAUDE.md to the next.
import type { TaskRunner } from "../models/task-runner";
import type { Complaint } from "../learn/complaints";
import type { MarkdownFile } from "../learn/edit-markdown";
import { evolve, type Guideline } from "../learn/evolve";
import { guideEntries, inOwnWords, withGuideline } from "../learn/guide";

/** Deliberately generic, but with a few guidelines for the first compliance review to check. */
export const FIRST_GUIDE: MarkdownFile = {
  path: "CLAUDE.md",
  text: `# Coding guidelines

## General

- Write code that is easy to read and to change.
- Give values precise types.
- Handle errors.
- Keep the app secure.
`,
};

const MAX_GUIDELINES = 20;
const MAX_NEW_GUIDELINES = 6;

export async function evolveGuide(
  guide: MarkdownFile,
  complaints: Complaint[],
  runner: TaskRunner,
): Promise<MarkdownFile> {
  // The model wrote this guide's notes and examples, so a replacement starts afresh.
  const entries = guideEntries(guide).map((entry) => ({ ...entry, notes: [] }));
  const maxNew = Math.max(0, Math.min(MAX_NEW_GUIDELINES, MAX_GUIDELINES - entries.length));
  return withAll(guide, await evolve({ complaints, entries, maxNew }, runner));
}

/** The user's own words are in every later version, whether or not the model answered them. */
export function withTypedComplaints(guide: MarkdownFile, complaints: Complaint[]): MarkdownFile {
  return withAll(guide, inOwnWords(complaints, guideEntries(guide)));
}

function withAll(guide: MarkdownFile, guidelines: Guideline[]): MarkdownFile {
  return guidelines.reduce((next, guideline) => ({ ...next, text: withGuideline(next, guideline) }), guide);
}
