import * as z from "zod/mini";
import { ModelError } from "../models/model";
import type { SelectedFile } from "./file";
import { pack, tokensOf } from "./pack";
import { inParts } from "./parts";
import { byId, matchPath, rulesOf, type Batch } from "./prompt";
import { contextFor, nameFiles, type Question } from "./question";
import type { Selection } from "./select";
import type { Session } from "./session";
import { narrowTask } from "./tasks";

/** Cuts whole-change questions down to the files that could trigger or satisfy their rules. In doubt, a file stays. */
export async function narrow(wide: Question[], selection: Selection, session: Session): Promise<Question[]> {
  const probes = wide.flatMap(({ rule, listings }) =>
    listings.map((listing): Question => {
      const context = contextFor(rule, [listing.file], selection);
      return { rule, reach: "file", listings: [listing], references: [], context, unlisted: "" };
    }),
  );
  const related = await relatedAmong(probes, session);

  return wide.map((question) => {
    const kept = new Set(related.filter(({ rule }) => rule === question.rule).flatMap(filesOf));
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

async function relatedAmong(probes: Question[], session: Session): Promise<Question[]> {
  const related: Question[] = [];
  const unknown: Question[] = [];
  for (const probe of probes.flatMap((it) => inParts(it, session))) {
    const isRelated = tokensOf(probe) > session.room || session.recall(session.keyOf(narrowTask, probe), z.boolean());
    if (isRelated !== false) {
      (isRelated ? related : unknown).push(probe);
    }
  }
  const picked = await Promise.all(pack(unknown, session).map((batch) => pick(batch, session)));
  return [...related, ...picked.flat()];
}

async function pick(batch: Batch, session: Session): Promise<Question[]> {
  const reply = await session.ask(narrowTask, batch);
  if (reply instanceof ModelError) {
    return reply.kind === "overflow" ? relatedAmong(batch, session) : batch;
  }

  const rules = rulesOf(batch);
  const shown = [...new Set(batch.flatMap(filesOf).map((file) => file.path))];
  const picked = rules.flatMap((rule) => {
    const entries = reply.related.filter((entry) => byId(rules, entry.rule) === rule);
    const paths = new Set(entries.flatMap((entry) => entry.paths).map((path) => matchPath(path, shown)));
    const probes = batch.filter((probe) => probe.rule === rule);
    // An unknown path may be a slip for any of them.
    const isUnclear = entries.length === 0 || paths.has(undefined);
    return probes.filter((probe) => {
      const isRelated = isUnclear || filesOf(probe).some((file) => paths.has(file.path));
      if (entries.length > 0) {
        session.cache.set(session.keyOf(narrowTask, probe), isRelated);
      }
      return isRelated;
    });
  });
  session.cache.save();
  return picked;
}

function filesOf({ listings }: Question): SelectedFile[] {
  return listings.map((listing) => listing.file);
}
