// From one version of CLAUDE.md to the next.
import type { Adviser } from "../learn/adviser";
import { reportsFrom, type Complaint } from "../learn/complaints";
import type { Document } from "../learn/document";
import { evolve, type Guideline } from "../learn/evolve";
import { guideEntries, inert, inOwnWords, withGuideline } from "../learn/guide";

/** As plain as a file that nobody has worked on, but with something to comply with. */
export const FIRST_GUIDE: Document = {
  path: "CLAUDE.md",
  text: `# Coding guidelines

## General

- Write code that is easy to read and to change.
- Give values precise types.
- Handle errors.
- Keep the app secure.
`,
};

const MOST_GUIDELINES = 20;
const MOST_NEW_GUIDELINES = 6;
const ASKED_FOR = "Asked for: ";

export async function evolveGuide(guide: Document, complaints: Complaint[], adviser: Adviser): Promise<Document> {
  const entries = guideEntries(guide);
  const room = Math.max(0, Math.min(MOST_NEW_GUIDELINES, MOST_GUIDELINES - entries.length));
  return withAll(guide, await evolve({ complaints, entries, room }, adviser));
}

/** Whatever the model made of them, the user's own words are in every later version. */
export function withTypedComplaints(guide: Document, complaints: Complaint[]): Document {
  const kept = new Set(guideEntries(guide).flatMap(({ text, source }) => [text, ...askedIn(source)]));
  const missing = complaints.flatMap(inOwnWords).filter(({ text }) => !kept.has(inert(text)));
  return missing.reduce((next, guideline) => ({ ...next, text: withGuideline(next, guideline) }), guide);
}

function withAll(guide: Document, guidelines: Guideline[]): Document {
  return guidelines.reduce((next, guideline) => {
    const typed = guideline.answers.flatMap((complaint) => reportsFrom("typed", complaint));
    const asked = [
      ...guideline.replaces.flatMap(({ source }) => askedIn(source)),
      ...typed.map((it) => inert(it.text)),
    ];
    const detail = [...guideline.detail, ...new Set(asked.map((text) => ASKED_FOR + text))];
    return { ...next, text: withGuideline(next, { ...guideline, detail }) };
  }, guide);
}

function askedIn(source: string): string[] {
  return source
    .split("\n")
    .map((line) => line.trim())
    .flatMap((line) => (line.startsWith(ASKED_FOR) ? line.slice(ASKED_FOR.length) : []));
}
