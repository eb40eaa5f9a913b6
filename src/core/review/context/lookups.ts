// What a model may ask to see, and the answers. One that is refused or finds nothing is answered with that fact.
import * as z from "zod/mini";
import { declarationPattern, declaredName } from "../../syntax/shape";
import { groupBy } from "../../system/group-by";
import { isTest } from "../../system/source-paths";
import { matchPath } from "../requests/match-path";
import { definitionOffers, linesOffers, searchOffers, type Purpose } from "./answers";
import { withinBudget, type Offer } from "./budget";
import { note, type Excerpt } from "./excerpt";
import { wordsIn } from "./names";
import { sharedDepth } from "./nearness";
import { escaped, inAnyCase } from "./patterns";
import type { Snapshot, Text } from "./snapshot";
import { sourceFileOf, type SourceFile } from "./source-file";

export const lookupShape = z.object({
  kind: z.catch(z.enum(["file", "definition", "search"]), "search"),
  target: z.string(),
});

export type Lookup = z.output<typeof lookupShape>;

export const LOOKUP_ROUNDS = 2;

export const LOOKUPS_KEY = `A lookup has a "kind" and a "target": "file" with a path, or with path:first-last for some of its lines; "definition" with a name; or "search" with a short exact text. Ask for all that you need at once.`;

const MOST_LOOKUPS = 10;
const MOST_FILE_LINES = 5000;
/** A search with more matches than this gets only a sample, and leaves the room to those that can be answered. */
const MOST_MATCHES = 40;
const SAMPLE_MATCHES = 15;
const MOST_FILES = 30;

/** The parts of a "file" lookup. */
export function parseTarget(target: string): { path: string; start?: number; end?: number } {
  const [, path = "", start, end] = /^(.*?)(?:[:#]L?(\d+)(?:\s*[-–]\s*L?(\d+))?)?$/s.exec(target.trim()) ?? [];
  return start === undefined
    ? { path }
    : { path, start: Number(start) - (end ? 0 : 20), end: Number(end ?? Number(start) + 40) };
}

export interface LookupRequest {
  lookups: Lookup[];
  /** The file that they are for. Answers near it come first. */
  from: string;
  /** In tokens, for all of the answers. */
  budget: number;
  /** What the model wants to know. Of a file that is too long, it gets the parts that have names from this. */
  about?: string;
}

/** Answers with one search and one read. */
export async function answerLookups(request: LookupRequest, snapshot: Snapshot): Promise<Excerpt[]> {
  const { lookups, from, budget, about } = request;
  const asked = lookups
    .slice(0, MOST_LOOKUPS)
    .map(({ kind, target }) => ({ kind, target: target.trim().slice(0, 300) }));
  const patterns = new Map(
    asked.flatMap((it) => (it.kind === "file" || it.target === "" ? [] : [[it, patternOf(it)] as const])),
  );
  const filter = [...patterns]
    .map(([it, pattern]) => (it.kind === "search" ? pattern : escaped(nameIn(it)) || "$."))
    .join("|");
  const [allPaths, matches] = await Promise.all([
    snapshot.paths(),
    snapshot.search({ patterns: [...patterns.values()], filter }),
  ]);

  const remoteness = (path: string) => 100 * Number(isTest(path)) - (path === from ? 99 : sharedDepth(path, from));
  function pathsFor(lookup: Lookup): string[] {
    if (lookup.kind === "file") {
      return [matchPath(parseTarget(lookup.target).path, allPaths) ?? []].flat();
    }
    const pattern = new RegExp(patterns.get(lookup) ?? "$.");
    const found = (matches ?? []).filter(({ text }) => pattern.test(text));
    const sure = lookup.kind === "definition" ? found.filter(({ text }) => declaredName(text) === nameIn(lookup)) : [];
    const paths = [...groupBy(sure.length > 0 ? sure : found, ({ path }) => path).keys()];
    return paths.sort((a, b) => remoteness(a) - remoteness(b)).slice(0, MOST_FILES);
  }
  const places = asked.map((lookup) => ({ lookup, paths: pathsFor(lookup) }));
  const textOf = await snapshot.read(places.flatMap(({ paths }) => paths));

  const answers: Answer[] = [];
  for (const { lookup, paths } of places) {
    const files = await sourceFilesAt(paths, textOf);
    const purpose = { subject: describe(lookup), about, budget };
    if (lookup.kind === "file") {
      answers.push(
        files[0] ? answerFile(lookup, files[0], purpose) : refuseFile(lookup, paths.map(textOf)[0], allPaths),
      );
    } else if (matches) {
      answers.push(answerSearch(lookup, files, purpose));
    } else {
      answers.push({ lookup, offers: [], outcome: "too many lines match. Ask for something rarer." });
    }
  }

  const offers = answers.flatMap((it) => it.offers);
  const { excerpts, inFull, leftOut } = withinBudget(offers, budget);
  const notes = answers.flatMap(({ lookup, offers, outcome }) => {
    const said = offers.every((it) => (lookup.kind === "search" ? !leftOut.includes(it) : inFull.has(it)))
      ? outcome
      : "only parts are shown, for lack of room. Ask for the lines that you still need.";
    return said === undefined ? [] : note(`${describe(lookup)}: ${said}`);
  });
  const surplus = lookups.length > asked.length ? [note(`Only ${MOST_LOOKUPS} lookups were answered.`)] : [];
  return [...excerpts, ...notes, ...surplus];
}

interface Answer {
  lookup: Lookup;
  offers: Offer[];
  /** What to say if all of the offers are shown. */
  outcome?: string;
}

async function sourceFilesAt(paths: string[], textOf: (path: string) => Text): Promise<SourceFile[]> {
  const files: SourceFile[] = [];
  for (const path of paths) {
    const text = textOf(path);
    if (Array.isArray(text)) {
      files.push(await sourceFileOf(text, path));
    }
  }
  return files;
}

const describe = ({ kind, target }: Lookup) => `${kind} ${JSON.stringify(target)}`;
const nameIn = ({ target }: Lookup) => wordsIn(target.replace(/\(.*/s, "")).at(-1) ?? "";

function patternOf(lookup: Lookup): string {
  return lookup.kind === "search"
    ? inAnyCase(lookup.target.split("\n")[0] ?? "")
    : declarationPattern(escaped(nameIn(lookup)) || "$.");
}

function refuseFile(lookup: Lookup, reason: Text | undefined, allPaths: string[]): Answer {
  if (typeof reason === "string" && reason !== "missing") {
    return { lookup, offers: [], outcome: `refused, its content is not shown (${reason}).` };
  }
  const name = parseTarget(lookup.target).path.replace(/\/$/, "");
  const similar = allPaths
    .filter((it) => it.startsWith(`${name}/`) || it.endsWith(`/${name.replace(/.*\//, "")}`))
    .slice(0, MOST_FILES)
    .map((it) => JSON.stringify(it));
  const hint = similar.length > 0 ? ` These exist: ${similar.join(", ")}` : "";
  return { lookup, offers: [], outcome: `this review can read no such file.${hint}` };
}

function answerFile(lookup: Lookup, file: SourceFile, purpose: Purpose): Answer {
  const { start = 1, end = Infinity } = parseTarget(lookup.target);
  const last = start + MOST_FILE_LINES;
  const offers = linesOffers(file, { start, end: Math.min(end, last) }, purpose);
  const isAll = offers.length > 0 && Math.min(end, file.lines.length) <= last;
  return { lookup, offers, outcome: isAll ? undefined : `the file has ${file.lines.length} lines.` };
}

/** It searches the masked text again, so that no search can test a guess at a secret. */
function answerSearch(lookup: Lookup, files: SourceFile[], purpose: Purpose): Answer {
  const isSearch = lookup.kind === "search";
  const all = isSearch
    ? searchOffers(files, new RegExp(patternOf(lookup)), purpose)
    : definitionOffers(files, nameIn(lookup), purpose);
  if (all.length === 0) {
    return { lookup, offers: [], outcome: "nothing found in the files that this review can read." };
  }
  const offers = isSearch && all.length > MOST_MATCHES ? all.slice(0, SAMPLE_MATCHES) : all;
  const isAll = offers.length === all.length && files.length < MOST_FILES;
  return {
    lookup,
    offers,
    outcome: isAll ? "every match is shown, here or in FILES." : "there may be more. Ask for something rarer.",
  };
}
