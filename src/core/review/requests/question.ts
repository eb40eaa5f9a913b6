import { isInFolder, type Rule, type Reach } from "../../rules";
import { groupBy } from "../../system/group-by";
import { memoize } from "../../system/memoize";
import type { Excerpt } from "../context/excerpt";
import type { FileContext } from "../context/supply";
import type { Selection } from "../select/select";
import { asSeenBy, isSubject, type SelectedFile } from "../select/selected-file";
import { describeFile, listingInContext, wholeListing, type Listing } from "./listing";

/** One rule, and everything that the model reads to judge it. It is the unit of caching. */
export interface Question {
  rule: Rule;
  reach: Reach;
  /** One for a file rule. */
  listings: Listing[];
  references: Listing[];
  /** The free text of the rules files that govern it. */
  background: string[];
  /** What the change is for. Only for a rule that reads it. */
  intent?: string;
  /** Takes the place of its listings, excerpts and intent in its cache key. */
  identity?: string;
  /** Names the changed files that have no listing. */
  unlisted: string;
  /** The changed files that narrowing took out. The model can ask for one back. */
  dropped?: SelectedFile[];
  /** Set once it has been cut down to the files that bear on it, or widened to whole files. It is cut no further. */
  final?: boolean;
  /** The answers to the model's lookups, and how many rounds of them it has had. */
  lookedUp?: Excerpt[];
  rounds?: number;
  /** Set when a reply has left it out. */
  repeated?: boolean;
}

/** Work that ended with no verdict. */
export interface Unchecked {
  rule: Rule;
  files: SelectedFile[];
  reason: string;
}

const MOST_SKIPPED_NAMES = 40;

export function uncheckedQuestion({ rule, listings }: Question, reason: string): Unchecked {
  return { rule, files: listings.map((listing) => listing.file), reason };
}

export function pathsOf({ listings }: Question): string[] {
  return listings.map(({ file }) => file.path);
}

/** Each excerpt once. */
export function excerptsIn(questions: Question[]): Excerpt[] {
  const lists = questions.flatMap(({ listings, lookedUp = [] }) => [lookedUp, ...listings.map((it) => it.excerpts)]);
  return [...new Set([...new Set(lists)].flat())];
}

export function questionsFor(
  rule: Rule,
  reach: Reach,
  selection: Selection,
  contexts: Map<string, FileContext>,
): Question[] {
  const references = (selection.references.get(rule) ?? []).filter((file) => !file.skip).map(wholeListing);
  const about = (files: SelectedFile[], unlisted: string): Question => ({
    rule,
    reach,
    listings: files.map((file) => listingInContext(asSeenBy(rule, file), rule, contexts.get(file.path))),
    references,
    background: backgroundFor(rule, files, selection),
    unlisted,
    intent: rule.readsIntent ? selection.intent?.text : undefined,
  });

  if (reach === "file") {
    return selection.files
      .filter((file) => isSubject(file, rule))
      .map((file) => about([file], skippedInBrief(selection)));
  }
  return [
    about(
      selection.files.filter((file) => !file.skip),
      nameFiles(selection.files.filter((file) => file.skip)),
    ),
  ];
}

export function backgroundFor(rule: Rule, files: SelectedFile[], { checklist }: Selection): string[] {
  return checklist.files
    .filter(
      ({ folder, context }) =>
        context !== "" && (folder === rule.folder || files.some(({ path }) => isInFolder(path, folder))),
    )
    .map(({ folder, context }) => (folder === "" ? context : `For the files in ${folder}/:\n${context}`));
}

/** Names each file, except that a crowd of those that `mayFold` is counted by folder. */
export function nameFiles(
  files: SelectedFile[],
  mayFold = ({ skip }: SelectedFile) => skip === "ignored" || skip === "generated",
): string {
  // Staging a dismissal must not put the question that it answered a second time.
  const named = files.filter(({ path, skip }) => skip !== "settings" || !path.includes("/dismissals/"));
  const crowd = named.filter(mayFold);
  const folded = new Set(crowd.length > MOST_SKIPPED_NAMES ? crowd : []);
  const byFolder = groupBy(folded, ({ path }) => /^[^/]*\//.exec(path)?.[0] ?? "./");
  return [
    ...named.filter((file) => !folded.has(file)).map((file) => `* ${describeFile(file)}`),
    ...[...byFolder].map(
      ([folder, inside]) => `* ${inside.length} files in ${JSON.stringify(folder)}, content not shown`,
    ),
  ].join("\n");
}

/** Every request for a file rule repeats this. */
const skippedInBrief = memoize(({ files }: Selection) =>
  nameFiles(
    files.filter(({ skip }) => skip && skip !== "secret"),
    () => true,
  ),
);
