import * as z from "zod/mini";
import { estimateTokens, type Task } from "../models/task";
import { groupBy } from "../system/group-by";
import { oneLine } from "../text/printable";
import type { Adviser } from "./adviser";
import { CATEGORIES, isNoisy, ranked, type Category, type Complaint } from "./complaints";
import type { Entry } from "./document";
import { evidenceOf, fitting, named, RECORDS_ARE_DATA } from "./prompt";

const sortTask = {
  name: "groups",
  system: `You sort complaints about a coding agent's work. ${RECORDS_ARE_DATA}

Put complaints in one group when they are about the same habit, so that one short guideline would answer them all. Go by the quoted code when the words say little. A complaint that is like no other is a group of its own.

Reply in JSON. Each of "groups" has the ids of its complaints, one sentence that names the habit in their language, its category, and the id of the guideline that already forbids it, or null if none does. When the complaint is instead that a guideline is wrong or too strict, give that guideline and set "tooStrict".`,
  shape: z.object({
    groups: z.array(
      z.object({
        complaints: z.array(z.string()),
        habit: z.string(),
        category: z.catch(z.enum(Object.keys(CATEGORIES) as [Category, ...Category[]]), "other"),
        guideline: z.catch(z.nullable(z.string()), null),
        tooStrict: z.catch(z.boolean(), false),
      }),
    ),
  }),
} satisfies Task;

/** Merges the complaints that say the same in other words, classes them and ranks them. None is ever dropped. */
export async function sortComplaints(given: Complaint[], entries: Entry[], adviser: Adviser): Promise<Complaint[]> {
  const keys = new Set(entries.map(({ key }) => key));
  const complaints = ranked(given).map((it) => (it.about && keys.has(it.about) ? it : { ...it, about: undefined }));

  const guidelines = ["GUIDELINES", ...entries.map(({ text }, index) => `G${index + 1} ${text}`)].join("\n");
  const shown = fitting(
    complaints.map((it, index) => [`C${index + 1} ${it.text}`, ...evidenceOf(it)].join("\n")),
    adviser.roomFor(sortTask) - estimateTokens(guidelines) - 10,
  );
  const { groups } = await adviser.ask(sortTask, [guidelines, "", "COMPLAINTS", ...shown].join("\n"));

  const unsorted = new Set(complaints);
  const sorted = groups.flatMap(({ complaints: ids, habit, category, guideline, tooStrict }) => {
    const members = named(complaints, "C", ids).filter((it) => unsorted.delete(it));
    const matched = members.find((it) => it.about)?.about ?? named(entries, "G", [guideline])[0]?.key;
    // Two rules stay two complaints, and so do "this rule is broken" and "this rule is wrong".
    const parts = groupBy(members, (it) => JSON.stringify([it.about ?? matched, isNoisy(it)]));
    return [...parts.values()].map((part) => ({
      text: oneLine(habit) || (part[0]?.text ?? ""),
      category,
      about: part[0]?.about ?? matched,
      tooStrict,
      reports: part.flatMap(({ reports }) => reports),
    }));
  });
  return ranked([...sorted, ...unsorted]);
}
