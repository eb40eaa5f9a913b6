// Sends passages to the model in parts, and leads each number in its replies back to a passage.
import type * as z from "zod/mini";
import { itemsWithIds, takeWithinTokens } from "../learn/prompt-parts";
import { estimateTokens } from "../models/task";
import type { TaskRunner } from "../models/task-runner";
import { groupBy } from "../system/group-by";
import { printable } from "../text/printable";
import type { LeftOut } from "./left-out";
import type { ExistingRule } from "./origin";
import { describeLayout, draftTask, withTitles, type WrittenRule } from "./prompt";
import type { Passage } from "./sources/passages";
import { globsOfScope } from "./sources/scope";
import type { SourcePlace } from "./sources/source-reader";

export interface RulesRequest {
  passages: Passage[];
  /** The passages to draft from. The others are shown only where they share a section with one. */
  due: Set<Passage>;
  existing: ExistingRule[];
  outdated: ExistingRule[];
  paths: string[];
  namedIn: (passage: Passage) => string[];
}

/** A rule as the model wrote it, with what its ids stand for. */
export interface Candidate {
  written: WrittenRule;
  passages: [Passage, ...Passage[]];
  replaces?: ExistingRule;
}

export interface RulesReply {
  candidates: Candidate[];
  leftOut: LeftOut[];
  /** Named documents that hold more conventions. */
  toRead: SourcePlace[];
  /** Outdated rules that still hold, with the passages that they now come from. */
  kept: { rule: ExistingRule; passages: Passage[] }[];
}

/** Rules can be longer than the text that they come from, and a long reply is a careless one. */
const MAX_PART_TOKENS = 7000;

/** One reply for each request. Rejects if any fails, once the others are answered and cached. */
export async function askForRules(request: RulesRequest, runner: TaskRunner): Promise<RulesReply[]> {
  const room = runner.tokensAvailable(draftTask);
  const shown = [...groupBy(request.passages, sectionOf).values()].filter((section) =>
    section.some((passage) => request.due.has(passage)),
  );
  const tooLong = shown.flat().filter((passage) => tokensOf(passage) > room / 2);
  const parts = pack(
    shown.map((section) => section.filter((passage) => !tooLong.includes(passage))),
    Math.min(MAX_PART_TOKENS, room / 3),
  ).filter((part) => part.some((passage) => request.due.has(passage)));

  const asked = parts.map(async (part) =>
    readReply(await runner.ask(draftTask, promptFor(part, request, room)), part, request),
  );
  await Promise.allSettled(asked);
  const leftOut = tooLong.map((passage): LeftOut => ({ passages: [passage], reason: "too-long" }));
  return [...(await Promise.all(asked)), { candidates: [], leftOut, toRead: [], kept: [] }];
}

function sectionOf({ path, heading, scope }: Passage): string {
  return JSON.stringify([path, heading, scope]);
}

function tokensOf({ text }: Passage): number {
  return estimateTokens(text) + 5;
}

/** A section stays in one part, unless it is larger than one. */
function pack(sections: Passage[][], limit: number): Passage[][] {
  const sizeOf = (passages: Passage[]) => passages.reduce((sum, passage) => sum + tokensOf(passage), 0);
  const parts: Passage[][] = [];
  let used = Infinity;
  for (const piece of sections.flatMap((section) =>
    sizeOf(section) > limit ? section.map((it) => [it]) : [section],
  )) {
    if (used + sizeOf(piece) > limit) {
      parts.push([]);
      used = 0;
    }
    parts.at(-1)?.push(...piece);
    used += sizeOf(piece);
  }
  return parts;
}

function promptFor(part: Passage[], { due, existing, outdated, paths, namedIn }: RulesRequest, room: number): string {
  const numbered = part.filter((passage) => due.has(passage));
  const documents = part.flatMap((passage, index) => {
    const { path, heading, scope, text } = passage;
    const previous = part[index - 1];
    const isNewFile = previous?.path !== path || previous.scope !== scope;
    const names = due.has(passage) ? namedIn(passage) : [];
    return [
      ...(isNewFile ? [`=== ${JSON.stringify(path)}, scope: ${globsOfScope(scope).join(", ") || "every file"}`] : []),
      ...(heading && (isNewFile || previous.heading !== heading) ? [`# ${heading}`] : []),
      // The margin keeps a document from posing as one of the lines around it.
      `${due.has(passage) ? `[${numbered.indexOf(passage) + 1}]` : "   "} ${text.split("\n").map(printable).join("\n    ")}`,
      ...(names.length > 0 ? [`names: ${names.join(", ")}`] : []),
    ];
  });
  const within = (lines: string[], share: number) => takeWithinTokens(lines, room * share).join("\n");
  const folders = [...new Set(part.map(({ scope }) => scope.folder))].sort();
  const current = existing.filter((rule) => !outdated.includes(rule));

  return withTitles({
    "LARGEST FOLDERS": within(describeLayout(paths, folders).split("\n"), 0.1),
    "EXISTING RULES": within(
      current.map(({ heading, text }) => `${heading}: ${text}`),
      0.15,
    ),
    OUTDATED: within(
      outdated.map(({ heading, source }, index) => `G${index + 1} under "${heading}"\n${source}`),
      0.2,
    ),
    DOCUMENTS: documents.join("\n"),
  });
}

function readReply(reply: z.output<typeof draftTask.shape>, part: Passage[], request: RulesRequest): RulesReply {
  const numbered = part.filter((passage) => request.due.has(passage));
  const passagesAt = (numbers: number[]) => [...new Set(numbers)].flatMap((number) => numbered[number - 1] ?? []);
  const outdatedAt = (id: string | null) => itemsWithIds(request.outdated, "G", [id])[0];

  return {
    // A rule that cites no passage is not the team's.
    candidates: reply.rules.flatMap((written) => {
      const passages = passagesAt(written.from);
      const byScope = groupBy(passages, ({ scope }) => String(globsOfScope(scope)));
      const groups = byScope.has("") ? [[...(byScope.get("") ?? []), ...passages]] : [...byScope.values()];
      return groups.map((own) => ({
        written,
        passages: [...new Set(own)] as Candidate["passages"],
        replaces: outdatedAt(written.replaces),
      }));
    }),
    leftOut: reply.leftOut.map(({ passages, about, reason }) => ({ passages: passagesAt(passages), about, reason })),
    toRead: numbered.flatMap((passage) =>
      request.namedIn(passage).flatMap((path) => (reply.read.includes(path) ? { path, scope: passage.scope } : [])),
    ),
    kept: reply.kept.flatMap(({ rule: id, from }) => {
      const [rule, passages] = [outdatedAt(id), passagesAt(from)];
      return rule && passages.length > 0 ? { rule, passages } : [];
    }),
  };
}
