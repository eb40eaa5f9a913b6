import { t } from "@vscode/l10n";
import * as z from "zod/mini";
import { ModelError } from "../../../models/model";
import { groupBy } from "../../../system/group-by";
import { isWithin } from "../../context/source-file";
import { locateEvidence } from "../../findings/evidence";
import { findQuote } from "../../findings/find-quote";
import { matchPath } from "../../requests/match-path";
import { tokensOf } from "../../requests/load";
import { excerptsIn, nameFiles, pathsOf, uncheckedQuestion } from "../../requests/question";
import type { CheckJob } from "../check";
import { huntTask, suspicionShape, type Suspicion } from "./tasks";
import { fitted, groupUnits, type Unit } from "./units";

/** A suspicion, with the unit that it was raised for. */
export interface Raised {
  unit: Unit;
  suspicion: Suspicion;
}

/** The lines of its suspicions count from the start of the region, which may move. */
const answerShape = z.object({ suspicions: z.array(suspicionShape), intent: z.optional(z.string()) });

/** Hunts the units that have no cached answer. `onRaised` gets the cached suspicions, and those of each request. */
export async function hunt(all: Unit[], job: CheckJob, onRaised: (raised: Raised[]) => Promise<void>): Promise<void> {
  const { session, selection, report } = job;
  const intent = selection.intent?.identity;
  const settled = new Set<Unit>();

  function accept(answers: Map<Unit, z.output<typeof answerShape>>): Promise<void> {
    report({ excerpts: excerptsIn([...answers.keys()]) });
    return onRaised(
      [...answers].flatMap(([unit, { suspicions }]) =>
        suspicions.map((it) => ({ unit, suspicion: { ...it, line: it.line + unit.region.start } })),
      ),
    );
  }

  function ask(units: Unit[]): Promise<void> {
    const open = groupBy(
      units.flatMap((unit) => fitted(unit, session)),
      (unit) => tokensOf(unit) <= session.room,
    );
    const reason =
      session.stoppedBy ??
      t`Its evidence does not fit in the model's window. Review less at once, or raise KANZAKI_CONTEXT_TOKENS if the model takes more.`;
    report({ unchecked: open.get(false)?.map((unit) => uncheckedQuestion(unit, reason)) });

    return session.askEach(huntTask, open.get(true) ?? [], {
      answerShape,
      // A commit hook knows no intent, and takes the hunt that an editor made with one.
      isCurrent: (answer) => intent === undefined || answer.intent === intent,
      toBatches: (unknown) => groupUnits(unknown, session),
      sections(batch) {
        const shown = new Set(batch.flatMap(pathsOf));
        const others = selection.files.filter(({ path }) => !shown.has(path));
        return { "OTHER CHANGED FILES": nameFiles(others, () => true) };
      },
      onCached(answers) {
        answers.forEach((_, unit) => settled.add(unit));
        return accept(answers);
      },
      onReply(reply, batch, remember) {
        if (reply instanceof ModelError && reply.kind === "overflow") {
          return ask(batch);
        }
        report({ sent: batch.map((unit) => ({ rule: unit.rule, paths: pathsOf(unit) })) });
        if (reply instanceof ModelError) {
          report({ unchecked: batch.map((unit) => uncheckedQuestion(unit, reply.message)) });
          return;
        }
        const byUnit = groupBy(reply.suspicions, (suspicion) =>
          unitOf(suspicion, batch, [...batch, ...settled], settled),
        );
        const answerFor = (unit: Unit) => ({
          suspicions: (byUnit.get(unit) ?? []).map((it) => ({ ...it, line: it.line - unit.region.start })),
          intent,
        });
        return accept(remember(new Map(batch.map((unit) => [unit, answerFor(unit)]))));
      },
    });
  }

  await ask(all);
}

/**
 * Nothing for a suspicion of code that an earlier review hunted, unless its evidence ties it to code that has changed
 * since. One that has no place of its own is kept with the request's first unit.
 */
function unitOf(suspicion: Suspicion, batch: Unit[], all: Unit[], settled: Set<Unit>): Unit | undefined {
  const path = matchPath(suspicion.path, [...new Set(all.map(({ file }) => file.path))]);
  const inFile = all.filter(({ file }) => file.path === path);
  const file = inFile[0]?.file;
  const line = file?.lines[findQuote(file, suspicion.quote, suspicion.line)?.index ?? -1]?.number ?? suspicion.line;
  const distance = ({ region }: Unit) => Math.max(0, region.start - line, line - region.end);
  const nearestOf = (units: Unit[]) => units.toSorted((a, b) => distance(a) - distance(b))[0];

  const nearest = nearestOf(inFile);
  const cited = locateEvidence(suspicion.evidence, batch)
    .map((place) => batch.find((unit) => unit.file.path === place.path && isWithin(unit.region, place.line)))
    .find(Boolean);
  if (nearest && settled.has(nearest)) {
    return cited;
  }
  return nearestOf(batch.filter((unit) => unit.file.path === path)) ?? cited ?? batch[0];
}
