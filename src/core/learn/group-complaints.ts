import * as z from "zod/mini";
import { estimateTokens, type Task } from "../models/task";
import { groupBy } from "../system/group-by";
import { oneLine } from "../text/printable";
import type { TaskRunner } from "../models/task-runner";
import { CATEGORIES, isNoisy, ranked, type Category, type Complaint } from "./complaints";
import type { ListEntry } from "./edit-markdown";
import { evidenceOf, takeWithinTokens, itemsWithIds, RECORDS_ARE_DATA } from "./prompt-parts";

const MAX_REFUSED_RULES = 30;

const groupTask = {
  name: "groups",
  system: `You sort complaints about a coding agent's work. ${RECORDS_ARE_DATA}

Put complaints in one group when they are about the same habit, so that one short guideline would answer them all. Go by the quoted code when the words say little. A complaint that is like no other is a group of its own.

Reply in JSON. Each of "groups" has the ids of its complaints, one sentence that names the habit in their language, its category, and the id of the guideline that already forbids it, or null if none does. When the complaint is instead that a guideline is wrong or too strict, give that guideline and set "tooStrict". If rules are listed under REFUSED and one of them would answer the group, give its id as "refused", and otherwise null.`,
  shape: z.object({
    groups: z.array(
      z.object({
        complaints: z.array(z.string()),
        habit: z.string(),
        category: z.catch(z.enum(Object.keys(CATEGORIES) as [Category, ...Category[]]), "other"),
        guideline: z.catch(z.nullable(z.string()), null),
        tooStrict: z.catch(z.boolean(), false),
        refused: z.catch(z.nullable(z.string()), null),
      }),
    ),
  }),
} satisfies Task;

/** Has the model merge complaints about the same habit and give each a category. None is dropped. */
export async function groupComplaints(
  given: Complaint[],
  entries: ListEntry[],
  runner: TaskRunner,
  refusedRules: string[] = [],
): Promise<Complaint[]> {
  const keys = new Set(entries.map(({ key }) => key));
  const complaints = ranked(given).map((it) => (it.about && keys.has(it.about) ? it : { ...it, about: undefined }));

  const recentlyRefused = refusedRules.slice(-MAX_REFUSED_RULES);
  const guidelines = [
    "GUIDELINES",
    ...entries.map(({ text }, index) => `G${index + 1} ${text}`),
    ...(recentlyRefused.length > 0 ? ["", "REFUSED"] : []),
    ...recentlyRefused.map((text, index) => `R${index + 1} ${text}`),
  ].join("\n");
  const shown = takeWithinTokens(
    complaints.map((it, index) => [`C${index + 1} ${it.text}`, ...evidenceOf(it)].join("\n")),
    runner.tokensAvailable(groupTask) - estimateTokens(guidelines) - 10,
  );
  const { groups } = await runner.ask(groupTask, [guidelines, "", "COMPLAINTS", ...shown].join("\n"));

  const unsorted = new Set(complaints);
  const sorted = groups.flatMap(({ complaints: ids, habit, category, guideline, tooStrict, refused }) => {
    const members = itemsWithIds(complaints, "C", ids).filter((it) => unsorted.delete(it));
    const matched = members.find((it) => it.about)?.about ?? itemsWithIds(entries, "G", [guideline])[0]?.key;
    // Two rules stay two complaints, and so do "this rule is broken" and "this rule is wrong".
    const parts = groupBy(members, (it) => JSON.stringify([it.about ?? matched, isNoisy(it)]));
    return [...parts.values()].map((part) => ({
      text: oneLine(habit) || (part[0]?.text ?? ""),
      category,
      about: part[0]?.about ?? matched,
      tooStrict,
      refusedRule: itemsWithIds(recentlyRefused, "R", [refused])[0],
      occurrences: part.flatMap(({ occurrences }) => occurrences),
    }));
  });
  return ranked([...sorted, ...unsorted]);
}
