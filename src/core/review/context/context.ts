import pLimit from "p-limit";
import * as z from "zod/mini";
import type { Project } from "../../git/repository";
import type { Cache } from "../../storage/cache";
import { digest } from "../../system/digest";
import { isChanged } from "../../text/compare-lines";
import type { Selection } from "../select/select";
import type { SelectedFile } from "../select/selected-file";
import { excerptShape, type Excerpt } from "./excerpt";
import { answerLookups, type LookupRequest } from "./lookups";
import { Snapshot } from "./snapshot";
import { fileContextShape, supplyContext, type FileContext } from "./supply";

/** Raise it when the same repository would get other excerpts. */
const CONTEXT_VERSION = 3;

const suppliedShape = z.array(z.tuple([z.string(), fileContextShape]));

/** The code around a change. What it finds is cached with the snapshot, so an unchanged review searches nothing. */
export class Context {
  private readonly snapshot: Snapshot;
  private readonly answers = new Map<string, Promise<Excerpt[]>>();
  /** Each search is a process that uses every core. */
  private readonly inTurn = pLimit(2);
  private supplied: Promise<Map<string, FileContext>> | undefined;
  private page: string | undefined;

  constructor(
    private readonly project: Project,
    private readonly selection: Pick<Selection, "files" | "checklist" | "origin">,
    private readonly cache: Cache,
    private readonly changedFilesOnly = false,
  ) {
    const { files, checklist, origin } = selection;
    this.snapshot = new Snapshot(project, checklist, files, changedFilesOnly ? undefined : origin);
  }

  /** By the path of each changed file. A made-up change, such as a rule's examples, has none. */
  supply(): Promise<Map<string, FileContext>> {
    const { files, origin } = this.selection;
    const changed = origin ? files.filter(({ skip, lines }) => !skip && lines.some(isChanged)) : [];
    const find = async () => [...(await supplyContext(changed, this.snapshot))];
    const excerptsOf = (supplied: z.output<typeof suppliedShape>) => supplied.flatMap(([, it]) => it.excerpts);
    return (this.supplied ??=
      changed.length === 0
        ? Promise.resolve(new Map<string, FileContext>())
        : this.cached("supplied", suppliedShape, find, excerptsOf).then((it) => new Map(it)));
  }

  lookUp(request: LookupRequest): Promise<Excerpt[]> {
    const key = digest(request);
    const find = () => this.inTurn(() => answerLookups(request, this.snapshot));
    const answer = this.answers.get(key) ?? this.cached(key, z.array(excerptShape), find, (it) => it);
    this.answers.set(key, answer);
    return answer;
  }

  private async cached<Value>(
    entry: string,
    shape: z.ZodMiniType<Value>,
    find: () => Promise<Value>,
    excerptsOf: (value: Value) => Excerpt[],
  ): Promise<Value> {
    const { files, origin } = this.selection;
    // The base and the change together say what every tracked file holds. Named files say nothing of the others.
    if (origin?.base === undefined) {
      return find();
    }
    const parents = this.project.repository?.parents.slice(1);
    this.page ??= digest(CONTEXT_VERSION, origin.base, parents, this.changedFilesOnly, files.map(identityOf));
    const key = { page: this.page, entry };
    const known = this.cache.get(key, shape);
    if (known && (await this.snapshot.allows(excerptsOf(known).flatMap(({ path }) => path || [])))) {
      return known;
    }
    const found = await find();
    this.cache.set(key, found);
    this.cache.save();
    return found;
  }
}

function identityOf({ path, oldPath, status, skip, after, afterId, lines }: SelectedFile): unknown {
  return [path, oldPath, status, skip, after ?? afterId ?? lines.map(({ text }) => text)];
}
