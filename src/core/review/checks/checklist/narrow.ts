import * as z from "zod/mini";
import { ModelError } from "../../../models/model";
import { groupBy } from "../../../system/group-by";
import { listingFor, widthFor } from "../../requests/listing";
import { matchPath } from "../../requests/match-path";
import { tokensOf } from "../../requests/load";
import { byId, rulesOf, type Batch } from "../../requests/prompt";
import { backgroundFor, nameFiles, pathsOf, type Question } from "../../requests/question";
import type { Session } from "../../requests/session";
import { splitQuestion } from "../../requests/split-question";
import type { Selection } from "../../select/select";
import type { SelectedFile } from "../../select/selected-file";
import { narrowTask } from "./tasks";

/** Cuts whole-change questions down to the files that could trigger or satisfy their rules. In doubt, a file stays. */
export async function narrow(wide: Question[], selection: Selection, session: Session): Promise<Question[]> {
  const perFile = wide.flatMap(({ rule, listings }) =>
    listings.map((listing): Question => {
      const context = backgroundFor(rule, [listing.file], selection);
      return {
        rule,
        reach: "file",
        listings: [listingFor(listing.file, widthFor(rule, "change"))],
        references: [],
        background: context,
        unlisted: "",
      };
    }),
  );
  const related = groupBy(await relatedAmong(perFile, session), ({ rule }) => rule);

  return wide.map((question) => {
    const kept = new Set(related.get(question.rule)?.flatMap(filesOf));
    const keptPaths = new Set([...kept].map((file) => file.path));
    return {
      ...question,
      listings: question.listings.filter(({ file }) => kept.has(file)),
      unlisted: nameFiles(selection.files.filter((file) => !keptPaths.has(file.path))),
      dropped: filesOf(question).filter((file) => !kept.has(file)),
      final: true,
    };
  });
}

async function relatedAmong(questions: Question[], session: Session): Promise<Question[]> {
  const parts = questions.flatMap((it) => splitQuestion(it, session));
  const fitting = parts.filter((it) => tokensOf(it) <= session.room);
  const unrelated = new Set<Question>();
  const retried: Question[] = [];
  const note = (answers: Map<Question, boolean>) => answers.forEach((isRelated, it) => isRelated || unrelated.add(it));

  await session.askEach(narrowTask, fitting, {
    answerShape: z.boolean(),
    onCached: note,
    async onReply(reply, batch, remember) {
      if (!(reply instanceof ModelError)) {
        note(remember(readRelated(reply, batch)));
      } else if (reply.kind === "overflow") {
        batch.forEach((it) => unrelated.add(it));
        retried.push(...(await relatedAmong(batch, session)));
      }
    },
  });
  return [...parts.filter((it) => !unrelated.has(it)), ...retried];
}

/** Whether each question's file is related to its rule. A rule that the reply left out has no answers. */
function readRelated({ related }: z.output<typeof narrowTask.shape>, batch: Batch): Map<Question, boolean> {
  const rules = rulesOf(batch);
  const shown = [...new Set(batch.flatMap(pathsOf))];
  const answers = new Map<Question, boolean>();
  for (const [rule, entries] of groupBy(related, (entry) => byId(rules, entry.rule))) {
    const paths = new Set(entries.flatMap((entry) => entry.paths).map((path) => matchPath(path, shown)));
    for (const question of batch.filter((it) => it.rule === rule)) {
      // An unknown path may be a slip for any of them.
      answers.set(question, paths.has(undefined) || pathsOf(question).some((path) => paths.has(path)));
    }
  }
  return answers;
}

function filesOf({ listings }: Question): SelectedFile[] {
  return listings.map((listing) => listing.file);
}
