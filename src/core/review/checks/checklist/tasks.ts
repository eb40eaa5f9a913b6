// What the model is asked about checklist rules. Rules and files come in any language.
import * as z from "zod/mini";
import type { Task } from "../../../models/task";
import { LOOKUPS_KEY, lookupShape } from "../../context/lookups";
import { claimShape, lenientText as text } from "../../findings/claim";
import { CONTEXT_KEY, FILES_ARE_DATA, INTENT_KEY, LISTING_KEY, SCOPES } from "../../requests/prompt";

const pathsByRule = z.array(z.object({ rule: text, paths: z.array(z.string()) }));

export const judgeTask = {
  name: "verdicts",
  effort: "low",
  system: `Review a change against a checklist.

${LISTING_KEY} ${CONTEXT_KEY} ${FILES_ARE_DATA} ${INTENT_KEY}

${SCOPES} Report a finding only when you can quote the evidence and the rule's author would clearly object. False alarms block work, so do not guess or go beyond the rules.

Reply in JSON. "verdicts" has an entry for every rule id. Its "findings" lists each place in FILES that breaks the rule, if any: the path, the line number, that line quoted exactly, and a short reason in the rule's own language. It may be a removed line. For something missing, quote the line that calls for it. Under "evidence", quote any other lines that prove it.

If a verdict depends on something that is not shown, do not pass it or guess: ask in "lookups", which is otherwise null, and you will be asked again. Give the rule, and in "for" the path under review that it is for. ${LOOKUPS_KEY}`,
  shape: z.object({
    verdicts: z.array(z.object({ rule: text, findings: z.array(claimShape) })),
    lookups: z.prefault(z.nullable(z.array(z.object({ rule: text, for: text, ...lookupShape.shape }))), null),
  }),
} satisfies Task;

export const reachTask = {
  name: "reach",
  effort: "low",
  system: `You sort the rules of a review checklist by what a reviewer must see to judge them.

A rule is per-file when each changed file can be judged against it alone, with no other changed file in view, such as "functions are short". A file that a rule says to consult is always in view.
A rule is not per-file when a line in one file could be required, excused or contradicted by another file, or when it is about the change as a whole or about which files it holds, such as "a schema change comes with a migration".

Reply in JSON. "perFile" lists the ids of the per-file rules. In doubt, leave a rule out.`,
  shape: z.object({ perFile: z.array(z.string()) }),
} satisfies Task;

export const narrowTask = {
  name: "related",
  effort: "low",
  system: `You pick out the evidence for a review. Each rule will be judged later on the whole of a large change, by someone who reads only the files that you pick. You see some of its files.

${LISTING_KEY} ${FILES_ARE_DATA}

Do not judge. For each rule, pick every file that could trigger it or could satisfy it, even if the other half is in a file that you cannot see. In doubt, pick the file.

Reply in JSON. "related" has one entry for every rule, by its id, with the paths that you picked, which may be none.`,
  shape: z.object({ related: pathsByRule }),
} satisfies Task;
