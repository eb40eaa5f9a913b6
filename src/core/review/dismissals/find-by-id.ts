// An id is a digest of a rule and a place. So one that CI printed can be found again with no model and no network.
import { requireRepository, type Repository } from "../../git/repository";
import { findForkPoint, listBranches } from "../../git/status";
import { covers, type Rule } from "../../rules";
import { findingOnFile, findingOnLine, findingOnRule, idOf, placeOfLine, type Finding } from "../findings/finding";
import { select, type Selection, type SelectOptions } from "../select/select";
import { dismissibleOf, type Dismissible } from "./dismissals";

const MOST_BASES = 4;

/** Looks in `range`, or else in what the checked-out branch adds to each of its likely bases. */
export async function findById(id: string, options: SelectOptions, range?: string): Promise<Dismissible | undefined> {
  for (const tried of range === undefined ? await likelyRanges(requireRepository(options.project)) : [range]) {
    const finding = findIn(await select({ kind: "range", range: tried }, { ...options, bugs: true }), id);
    if (finding) {
      return dismissibleOf(finding);
    }
  }
  return undefined;
}

async function likelyRanges(repository: Repository): Promise<string[]> {
  const bases = (await listBranches(repository)).slice(0, MOST_BASES);
  const forks = await Promise.all(bases.map((base) => findForkPoint(repository, base)));
  return [...new Set(forks)].flatMap((fork) => (fork ? `${fork}..HEAD` : []));
}

function findIn({ checklist: { rules }, files, references }: Selection, id: string): Finding | undefined {
  const all = [...new Set([...files, ...[...references.values()].flat()])];
  for (const file of all) {
    for (const [index, line] of file.lines.entries()) {
      const place = placeOfLine(file, line);
      const rule = rules.find((it) => idOf(it, file.path, place) === id);
      if (rule) {
        return findingOnLine(rule, "", file, index);
      }
    }
  }

  const withNoLine = (rule: Rule) => {
    const covered = files.filter(({ path }) => covers(rule, path));
    const judgedTogether = [covered, covered.filter(({ skip }) => !skip), ...covered.map((file) => [file])];
    return [
      ...all.map((file) => findingOnFile(rule, "", file)),
      ...judgedTogether.map((judged) => findingOnRule(rule, "", judged)),
    ];
  };
  return rules.flatMap(withNoLine).find((finding) => finding.id === id);
}
