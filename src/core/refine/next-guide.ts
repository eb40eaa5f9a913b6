// From one version of CLAUDE.md to the next.
import type { Adviser } from "../learn/adviser";
import type { Complaint } from "../learn/complaints";
import type { Document } from "../learn/document";
import { evolve, type Guideline } from "../learn/evolve";
import { guideEntries, inOwnWords, withGuideline } from "../learn/guide";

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

export async function evolveGuide(guide: Document, complaints: Complaint[], adviser: Adviser): Promise<Document> {
  const entries = guideEntries(guide);
  const room = Math.max(0, Math.min(MOST_NEW_GUIDELINES, MOST_GUIDELINES - entries.length));
  return withAll(guide, await evolve({ complaints, entries, room }, adviser));
}

/** The user's own words are in every later version, whether or not the model answered them. */
export function withTypedComplaints(guide: Document, complaints: Complaint[]): Document {
  return withAll(guide, inOwnWords(complaints, guideEntries(guide)));
}

function withAll(guide: Document, guidelines: Guideline[]): Document {
  return guidelines.reduce((next, guideline) => ({ ...next, text: withGuideline(next, guideline) }), guide);
}
