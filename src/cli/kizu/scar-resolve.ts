import { UNREVERTED_ADVICE } from "../../core/agents/hooks/message";
import { needsRelay, relayLine } from "../../core/agents/hooks/relay";
import type { Repository } from "../../core/git/repository";
import { answerVanished, checkAnswers, listScars, resolveScars, withinLimit, type Scar } from "../../core/scars";
import { readRecords } from "../../core/scars/records";
import { KanzakiError } from "../../core/system/error";
import { openRepository, parsePlace, showPlace, within } from "./paths";

export interface ResolveFlags {
  all?: boolean;
  answer?: string;
}

export async function scarResolve(names: string[], { all = false, answer }: ResolveFlags): Promise<void> {
  if (all === names.length > 0) {
    throw new KanzakiError("bad-input", "Name the scars, or pass --all: kizu scar resolve <id | path:line | path>");
  }
  const repository = await openRepository();
  if (needsRelay(repository)) {
    relay(names, answer);
    return;
  }
  const open = await listAround(repository, names);
  const vanished = readRecords(repository.gitDir).filter(({ id, hasVanished }) => hasVanished && names.includes(id));
  const others = names.filter((name) => !vanished.some(({ id }) => id === name));

  // Every name is looked up first, since resolving one scar moves the lines of the next.
  const chosen = new Set(all ? open : others.flatMap((name) => scarsNamed(repository, open, name)));
  await resolveScars(repository, [...chosen], { answer });
  await answerVanished(repository, names, answer);
  const resolved = [...chosen, ...vanished.map((record) => ({ ...record, line: record.anchor.line }))];
  resolved.forEach(({ id, path, line }) => console.log(`Resolved scar ${id} on ${showPlace(repository, path, line)}.`));
  if (resolved.length === 0) {
    console.log("No scar is open there.");
  }
  // Without an answer, this is how the user withdraws a reject.
  if (answer !== undefined) {
    await warnOfUnreverted(repository, resolved);
  }
}

async function warnOfUnreverted(repository: Repository, resolved: { id: string }[]): Promise<void> {
  const rejects = readRecords(repository.gitDir).filter(
    (record) => record.kind === "reject" && resolved.some(({ id }) => id === record.id),
  );
  for (const { path, line, isUnreverted } of await checkAnswers(repository, rejects)) {
    if (isUnreverted) {
      const place = showPlace(repository, path, line);
      console.log(`Not reverted: the rejected lines at ${place} are unchanged. ${UNREVERTED_ADVICE}`);
    }
  }
}

/** Agents resolve one scar at a time, by its id. Its record names the file, which spares a search of all the others. */
async function listAround(repository: Repository, names: string[]): Promise<Scar[]> {
  const paths = readRecords(repository.gitDir).flatMap(({ id, path }) => (names.includes(id) ? path : []));
  const near = await listScars(repository, paths);
  return names.length > 0 && names.every((name) => near.some(({ id }) => id === name)) ? near : listScars(repository);
}

function relay(ids: string[], answer: string | undefined): void {
  if (ids.length === 0 || !ids.every((id) => /^[\da-f]{8}$/.test(id))) {
    throw new KanzakiError("bad-input", "The git directory is read-only here. Name each scar by its id.");
  }
  console.log("The git directory is read-only here, so this is left to the agent's hook, which will confirm it.");
  console.log(relayLine({ ids, answer: answer && withinLimit(answer) }));
}

function scarsNamed(repository: Repository, open: Scar[], name: string): Scar[] {
  const place = parsePlace(repository, name);
  if (!place) {
    const withId = open.filter(({ id }) => id === name);
    return withId.length > 0 ? withId : within(repository, open, name);
  }

  const inFile = open.filter(({ path }) => path === place.path);
  const byComment = inFile.filter(({ comment }) => comment?.line === place.line);
  const found = byComment.length > 0 ? byComment : inFile.filter(({ line }) => line === place.line);
  if (found.length === 0) {
    throw new KanzakiError("bad-input", `No scar is on ${name}. See the open scars with kizu scar list.`);
  }
  return found;
}
