import { t } from "@vscode/l10n";
import { listChange, type Change, type Source } from "../../git/change";
import { readContents } from "../../git/content/read";
import type { Entry } from "../../git/entry";
import { listSide } from "../../git/list";
import type { Project } from "../../git/repository";
import {
  loadChecklist,
  NO_RULES,
  BUG_RULE,
  covers,
  type Checklist,
  type CustomRules,
  type Policy,
  type Rule,
} from "../../rules";
import { readDismissals, type Dismissal } from "../dismissals/dismissals";
import { isAttributesFile, readAttributes } from "./attributes";
import { classify, needsReading, withContent } from "./classify";
import { firstRules } from "./first-rules";
import { readIntent, type Intent } from "./intent";
import { markMoves } from "./moves";
import { policyAt, policyOfCheckout } from "./policy";
import { readReferences } from "./references";
import type { SelectedFile } from "./selected-file";

export interface SelectOptions {
  project: Project;
  customRules?: CustomRules;
  /** A revision to take the rules, the ignore list and the dismissals from, in place of the disk. */
  policyFrom?: string;
  /** Where `policyFrom` has no rules at all, the change's own are used, so that the first ones can be merged. */
  allowFirstRules?: boolean;
  /** Takes the place of both the disk and `policyFrom`. */
  policy?: Policy;
  /** Rules that are loaded already, in place of the policy's. */
  checklist?: Checklist;
  /** Hunts for bugs, even if no rule asks for it and if there are no rules. */
  bugs?: boolean;
  /** What the change is for. By default, a range's commit messages. */
  intent?: string;
  /** Whether to go on when there is no rules file. */
  mayBeEmpty?: boolean;
  /** Called with the listed change before any of it is read, and may refuse it. */
  beforeReading?: (change: Change, scope: Rule["scope"] | undefined) => Promise<void>;
}

/** Where a change's unchanged files are, and what says which of them are ignored. */
export interface Origin extends Pick<Change, "side" | "base"> {
  policy: Policy;
}

export interface Selection {
  /** Every file of the change, skipped or not. */
  files: SelectedFile[];
  checklist: Checklist;
  /** The files that each `@state(...)` rule names. */
  references: Map<Rule, SelectedFile[]>;
  dismissals: Dismissal[];
  notices: string[];
  intent?: Intent;
  /** Absent for a change that is made up. */
  origin?: Origin;
}

/** Step 1. Lists the change, loads the rules above it, and reads what is not skipped. */
export async function select(source: Source, options: SelectOptions): Promise<Selection> {
  const change = await listChange(options.project, source);
  const hasDiff = source.kind !== "files" && source.kind !== "all";
  const scope = hasDiff ? undefined : "state";
  await options.beforeReading?.(change, scope);
  const selection = await selectFrom(change, options, scope);
  return { ...selection, notices: [...(hasDiff ? selfEdits(selection.files) : []), ...selection.notices] };
}

/** `scope` replaces each rule's own. */
export async function selectFrom(change: Change, options: SelectOptions, scope?: Rule["scope"]): Promise<Selection> {
  const { entries, side } = change;
  const { project, customRules: custom, policyFrom, bugs } = options;
  const mayBeEmpty = options.mayBeEmpty ?? bugs;
  if (entries.length === 0) {
    return { files: [], checklist: NO_RULES, references: new Map(), dismissals: [], notices: [] };
  }

  let wholeSide: Promise<Entry[]> | undefined;
  const allEntries = () => (wholeSide ??= listSide(project, side));
  const allPaths = async () => (await allEntries()).map((entry) => entry.path);
  const paths = entries.map((entry) => entry.path);
  const oldPaths = entries.flatMap((entry) => entry.oldPath ?? []);
  const chosen =
    options.policy ??
    (await (policyFrom === undefined ? policyOfCheckout(project, custom) : policyAt(project, policyFrom)));
  const first = options.allowFirstRules ? await firstRules(chosen, change, options) : undefined;
  const policy = first?.policy ?? chosen;

  const [attributes, written, dismissed] = await Promise.all([
    readAttributes(project, change, policyFrom),
    options.checklist ??
      loadChecklist({ root: project.root, policy, paths: [...paths, ...oldPaths], custom, allPaths, mayBeEmpty }),
    readDismissals(policy),
  ]);
  // A change must not replace the hunt that was asked for with a milder one of its own.
  const kept = written.rules.filter(({ kind }) => !(first && bugs && kind === "bugs"));
  const rules = [...kept, ...(bugs ? huntOfTheRest(kept, paths) : [])];
  const checklist = { ...written, rules: rules.map((rule) => ({ ...rule, scope: scope ?? rule.scope })) };
  const classified = classify(entries, attributes, checklist);
  const toRead = classified.filter((file) => needsReading(file, checklist));
  const contents = await readContents(project, toRead, side);
  const files = classified.map((file) => {
    const content = contents.get(file);
    return content ? withContent(file, content, checklist, policyFrom === undefined) : file;
  });
  markMoves(files, checklist.rules);
  const { references, notices } = await readReferences(project, side, checklist, files, allEntries);
  return {
    files,
    checklist,
    references,
    intent: rules.some((rule) => rule.readsIntent ?? rule.kind === "bugs")
      ? await readIntent(project, change, options.intent)
      : undefined,
    origin: { side, base: change.base, policy },
    dismissals: dismissed.dismissals,
    notices: [...(first ? [first.notice] : []), ...checklist.notices, ...notices, ...dismissed.notices],
  };
}

/** The hunt that was asked for takes each of `paths` that no rule is sure to hunt. */
function huntOfTheRest(rules: Rule[], paths: string[]): Rule[] {
  const hunts = rules.filter(({ kind, when }) => kind === "bugs" && !when);
  const rest = paths.filter((path) => !hunts.some((rule) => covers(rule, path)));
  return rest.length === 0 ? [] : [hunts.length === 0 ? BUG_RULE : { ...BUG_RULE, onlyPaths: rest }];
}

/** A change can excuse itself by these files, so whoever reads the result is told. */
function selfEdits(files: SelectedFile[]): string[] {
  const attributesSkip = files.some(({ skip }) => skip === "generated" || skip === "binary" || skip === "secret");
  const paths = files
    .filter(
      ({ skip, path }) =>
        (skip === "settings" && !path.endsWith(".gitignore")) || (attributesSkip && isAttributesFile(path)),
    )
    .map(({ path }) => path.replace(/(?<=\/dismissals\/).*/, ""));
  return paths.length > 0 ? [t`This change edits what it is reviewed by: ${[...new Set(paths)].join(", ")}`] : [];
}
