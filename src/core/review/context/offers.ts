// Turns the files that were read for a change into weighed excerpts of definitions and uses.
import { groupBy } from "../../system/group-by";
import { isTest } from "../../system/source-paths";
import { offerOf, type Offer } from "./budget";
import { declaredBy, definitionsIn, ownDefinitions } from "./definitions";
import { isDistinctive } from "./names";
import type { Plan } from "./plan";
import type { Text } from "./snapshot";
import { declarationsNamed, sourceFileOf, viewsOf, type SourceFile } from "./source-file";
import { mayMean, viewsOfUse } from "./uses";

/** How much a use tells, beside the weights of `UsedName`. */
const USE_WEIGHTS = { removed: 5, signature: 3.5, body: 2.5 };

export async function definitionOffers({ target, definers }: Plan, textOf: (path: string) => Text): Promise<Offer[]> {
  const offer =
    (file: SourceFile, subject: string, weight: number) => (declaration: SourceFile["declarations"][number]) => ({
      ...offerOf({ path: file.path, subject, reason: "definition" }, file.lines, viewsOf(file, declaration), weight),
      isFunction: declaration.kind === "function",
    });

  const offers = target.used.flatMap((used) =>
    ownDefinitions(target.source, used).map(offer(target.source, used.name, used.weight + 0.2)),
  );
  for (const { used, paths } of definers) {
    for (const path of paths) {
      const text = textOf(path);
      const file = Array.isArray(text) ? await sourceFileOf(text, path) : undefined;
      offers.push(
        ...(file
          ? definitionsIn(file, used.name).map(offer(file, used.name, used.weight / (1 + paths.indexOf(path))))
          : []),
      );
    }
  }
  return offers;
}

export function useOffers({ target: { source }, users }: Plan, textOf: (path: string) => Text): Offer[] {
  return users.flatMap(({ name, change, reason, found, paths }) => {
    const byPath = groupBy(found, ({ path }) => path);
    const isType = declarationsNamed(source, name)[0]?.kind === "type";
    const isCommon =
      !isDistinctive(name) || (change !== "removed" && found.filter((match) => declaredBy(match) === name).length > 3);
    const files = paths.flatMap((path) => {
      const lines = textOf(path);
      return Array.isArray(lines) && (reason !== "use" || !isCommon || mayMean(source, name, path, lines))
        ? { path, lines }
        : [];
    });
    // Of a name that many declare, such as an interface's method, most uses mean another.
    const mostFiles = isCommon && change === "body" ? 4 : Infinity;
    // The first use in each file says more than the tenth in one.
    return files.slice(0, mostFiles).flatMap(({ path, lines }, fileIndex) =>
      (byPath.get(path) ?? [])
        .filter((it) => change !== "body" || declaredBy(it) !== name || /[:=]/.test(it.text.split("(")[0] ?? ""))
        .slice(0, 60)
        .map(({ line }, index) => {
          const weight = USE_WEIGHTS[change] / (1 + fileIndex / 8 + index / 4) / (isTest(path) ? 3 : 1);
          const [brief, full] = viewsOfUse(lines, line);
          // A few callers show how a function is used, if only its body changed.
          const isTelling = index < 3 && (change !== "body" || (fileIndex < 3 && !isType));
          return offerOf({ path, subject: name, reason }, lines, [brief, isTelling ? full : brief], weight);
        }),
    );
  });
}
