import { matchPath } from "../requests/match-path";
import { excerptsIn, type Question } from "../requests/question";
import { shareableLines } from "../select/selected-file";
import type { Claim } from "./claim";
import { findQuoteIn } from "./find-quote";
import { clip, type Evidence, type Finding } from "./finding";

const MOST_EVIDENCE = 6;

/** Adds the places that a claim cites, if the model was shown them. Its own place counts if the finding is elsewhere. */
export function withEvidence(finding: Finding, claim: Claim, question: Question): Finding {
  const isOwn = ({ path, line }: Evidence) => path === finding.path && line === finding.line;
  const found = locateEvidence([claim, ...claim.evidence], [question]).filter((it) => !isOwn(it));
  return found.length > 0 ? { ...finding, evidence: found.slice(0, MOST_EVIDENCE) } : finding;
}

/** Finds quoted places in what the questions show. A removed line is nowhere to be opened, so it seldom counts. */
export function locateEvidence(places: Claim["evidence"], questions: Question[], withRemoved = false): Evidence[] {
  const files = questions.flatMap(({ listings, references }) => [...listings, ...references]).map(({ file }) => file);
  const excerpts = excerptsIn(questions);
  const paths = [...new Set([...files, ...excerpts].map(({ path }) => path))];

  const found = places.flatMap(({ quote, line: statedLine, ...place }) => {
    const path = matchPath(place.path, paths) ?? "";
    const file = files.find((it) => it.path === path);
    const lines = file
      ? shareableLines(file)
      : excerpts
          .flatMap((it) => (it.path === path ? it.lines : []))
          .map((line) => ({ ...line, kind: "kept" as const }));
    const line = lines[findQuoteIn(lines, quote, statedLine)?.index ?? -1];
    return line && (withRemoved || line.kind !== "removed") ? { path, line: line.number, quote: clip(line.text) } : [];
  });
  return [...new Map(found.map((it) => [`${it.line} ${it.path}`, it])).values()];
}
