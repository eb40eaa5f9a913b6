// What a model may ask to see, and the answers. One that is refused or finds nothing is answered with that fact.
import * as z from "zod/mini";
import { declarationPattern, declaredName } from "../../syntax/shape";
import { groupBy } from "../../system/group-by";
import { isTest } from "../../system/source-paths";
import { matchPath } from "../requests/match-path";
import { definitionsIn } from "./definitions";
import { excerptOf, excerptTokens, note, numbersFrom, type Excerpt } from "./excerpt";
import { isDistinctive, wordsIn } from "./names";
import { sharedDepth } from "./nearness";
import { escaped, inAnyCase } from "./patterns";
import type { Snapshot, Text } from "./snapshot";
import { lengthOf, sourceFileOf } from "./source-file";

export const lookupShape = z.object({
  kind: z.catch(z.enum(["file", "definition", "search"]), "search"),
  target: z.string(),
});

export type Lookup = z.output<typeof lookupShape>;

export const LOOKUP_ROUNDS = 2;

export const LOOKUPS_KEY = `A lookup has a "kind" and a "target": "file" with a path, or with path:first-last for some of its lines; "definition" with a name; or "search" with a short exact text. Ask for all that you need at once.`;

const MOST_LOOKUPS = 10;
const MOST_LINES = 400;
const MOST_FILE_LINES = 5000;
const MOST_MATCHES_IN_FILE = 6;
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
  const { lookups, from, about = "" } = request;
  let { budget } = request;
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

  const answers: Excerpt[] = [];
  for (const [index, { lookup, paths }] of places.entries()) {
    const found =
      lookup.kind === "file"
        ? answerFile(lookup, paths[0], allPaths, textOf)
        : matches
          ? await answerSearch(lookup, paths, textOf)
          : [note(`${describe(lookup)}: too many lines match. Ask for something rarer.`)];
    const share = budget / Math.min(3, places.length - index);
    const chosen = lookup.kind === "file" ? found.map((it) => focused(it, about, share)) : found;
    const gaps = chosen[0] === found[0] ? [] : [note(`${describe(lookup)}: only parts are shown, for lack of room.`)];
    const fitting = [...cutTo(chosen, share, lookup), ...gaps];
    budget -= fitting.reduce((sum, excerpt) => sum + excerptTokens(excerpt), 0);
    answers.push(...fitting);
  }
  return lookups.length > asked.length ? [...answers, note(`Only ${MOST_LOOKUPS} lookups were answered.`)] : answers;
}

const describe = ({ kind, target }: Lookup) => `${kind} ${JSON.stringify(target)}`;
const nameIn = ({ target }: Lookup) => wordsIn(target.replace(/\(.*/s, "")).at(-1) ?? "";

function patternOf(lookup: Lookup): string {
  return lookup.kind === "search"
    ? inAnyCase(lookup.target.split("\n")[0] ?? "")
    : declarationPattern(escaped(nameIn(lookup)) || "$.");
}

function answerFile(
  lookup: Lookup,
  path: string | undefined,
  allPaths: string[],
  textOf: (path: string) => Text,
): Excerpt[] {
  const { path: written, start = 1, end = Infinity } = parseTarget(lookup.target);
  const text = path === undefined ? "missing" : textOf(path);
  if (path === undefined || text === "missing") {
    const name = written.replace(/\/$/, "");
    const similar = allPaths.filter((it) => it.startsWith(`${name}/`) || it.endsWith(`/${name.replace(/.*\//, "")}`));
    const hint =
      similar.length > 0
        ? ` These exist: ${similar
            .slice(0, 30)
            .map((it) => JSON.stringify(it))
            .join(", ")}`
        : "";
    return [note(`${describe(lookup)}: this review can read no such file.${hint}`)];
  }
  if (!Array.isArray(text)) {
    return [note(`${describe(lookup)}: refused, its content is not shown (${text}).`)];
  }
  const excerpt = excerptOf({ path, subject: describe(lookup), reason: "lookup" }, text, [
    { start, end: Math.min(end, start + MOST_FILE_LINES) },
  ]);
  return excerpt.lines.length > 0 && Math.min(end, text.length) <= start + MOST_FILE_LINES
    ? [excerpt]
    : [excerpt, note(`${describe(lookup)}: the file has ${text.length} lines.`)];
}

/** It searches the masked text again, so that no search can test a guess at a secret. */
async function answerSearch(lookup: Lookup, paths: string[], textOf: (path: string) => Text): Promise<Excerpt[]> {
  const pattern = new RegExp(patternOf(lookup));
  const excerpts: Excerpt[] = [];
  for (const path of paths) {
    const text = textOf(path);
    const lines = Array.isArray(text) ? text : [];
    const declarations =
      lookup.kind === "definition" ? definitionsIn(await sourceFileOf(lines, path), nameIn(lookup)) : [];
    const numbers = lines.flatMap((it, index) => (it.length < 1000 && pattern.test(it) ? index + 1 : []));
    const spans =
      lookup.kind === "definition"
        ? declarations.map((it) => (lengthOf(it) > MOST_LINES ? { start: it.start, end: it.start + MOST_LINES } : it))
        : numbers.slice(0, MOST_MATCHES_IN_FILE).map((line) => ({ start: line - 1, end: line + 2 }));
    excerpts.push(excerptOf({ path, subject: describe(lookup), reason: "lookup" }, lines, spans));
    if (lookup.kind === "search" && numbers.length > MOST_MATCHES_IN_FILE) {
      excerpts.push(note(`${describe(lookup)}: ${JSON.stringify(path)} has more matches.`));
    }
  }
  const found = excerpts.filter(({ reason, lines }) => reason === "note" || lines.length > 0);
  if (found.length === 0) {
    return [note(`${describe(lookup)}: nothing found in the files that this review can read.`)];
  }
  return paths.length < MOST_FILES ? found : [...found, note(`${describe(lookup)}: more files may match.`)];
}

/** The lines around the rarest names of `about`, if all of them do not fit. */
function focused(excerpt: Excerpt, about: string, budget: number): Excerpt {
  const names = new Set(wordsIn(about).filter(isDistinctive));
  if (excerptTokens(excerpt) <= budget || names.size === 0) {
    return excerpt;
  }
  const { lines } = excerpt;
  const places = [...names].map((name) => lines.flatMap(({ text }, index) => (text.includes(name) ? index : [])));
  const kept = new Set<number>();
  const withKept = () => ({ ...excerpt, lines: lines.filter((_, index) => kept.has(index)) });
  for (const index of places.sort((a, b) => a.length - b.length).flat()) {
    if (excerptTokens(withKept()) < budget * 0.8) {
      numbersFrom(index - 3, index + 12).forEach((it) => kept.add(it));
    }
  }
  return kept.size > 0 ? withKept() : excerpt;
}

/** Says so if it had to cut. */
function cutTo(excerpts: Excerpt[], budget: number, lookup: Lookup): Excerpt[] {
  const kept: Excerpt[] = [];
  for (const excerpt of excerpts) {
    const tokens = excerptTokens(excerpt);
    if (tokens > budget && excerpt.reason !== "note") {
      const lines = excerpt.lines.slice(0, Math.floor((excerpt.lines.length * Math.max(0, budget)) / tokens));
      return [...kept, { ...excerpt, lines }, note(`${describe(lookup)}: the answer was cut short, for lack of room.`)];
    }
    kept.push(excerpt);
    budget -= tokens;
  }
  return kept;
}
