import { t } from "@vscode/l10n";
import { listChange, type Source } from "../git/change";
import { readContents } from "../git/content";
import type { Entry } from "../git/entry";
import { listAttributes, listSide } from "../git/list";
import type { Project } from "../git/repository";
import { loadChecklist, type Checklist, type CustomRules } from "../rules/checklist";
import type { Rule } from "../rules/rule";
import type { SelectedFile } from "./file";
import { readReferences } from "./references";
import { SKIP_ATTRIBUTES, skipByContent, skipByName } from "./skip";

export interface Selection {
  /** Every file of the change, skipped or not. */
  files: SelectedFile[];
  checklist: Checklist;
  /** The files that each `@state(...)` rule names. */
  references: Map<Rule, SelectedFile[]>;
  notices: string[];
}

const NO_RULES: Checklist = { rules: [], files: [], ignores: () => false };

/** Step 1. Lists the change, loads the rules above it, and reads what is not skipped. */
export async function select(project: Project, source: Source, custom?: CustomRules): Promise<Selection> {
  const change = await listChange(project, source);
  if (change.entries.length === 0) {
    return { files: [], checklist: NO_RULES, references: new Map(), notices: [] };
  }

  let wholeSide: Promise<Entry[]> | undefined;
  const allEntries = () => (wholeSide ??= listSide(project, change.side));
  const paths = change.entries.map((entry) => entry.path);
  const [attributes, written] = await Promise.all([
    listAttributes(project, change.side, paths, SKIP_ATTRIBUTES),
    loadChecklist({
      root: project.root,
      paths,
      custom,
      allPaths: async () => (await allEntries()).map((it) => it.path),
    }),
  ]);
  const checklist = hasDiff(source) ? written : asStateRules(written);

  const named = change.entries.map((entry) => ({
    ...entry,
    lines: [],
    skip: skipByName(entry, attributes.get(entry.path), checklist),
  }));
  const files = await withContent(project, named, checklist);
  const { references, notices } = await readReferences(project, change.side, checklist.rules, files, allEntries);
  return { files, checklist, references, notices: [...(hasDiff(source) ? selfEdits(files) : []), ...notices] };
}

function hasDiff(source: Source): boolean {
  return source.kind !== "files" && source.kind !== "all";
}

function asStateRules(checklist: Checklist): Checklist {
  return { ...checklist, rules: checklist.rules.map((rule) => ({ ...rule, scope: "state" })) };
}

async function withContent(project: Project, files: SelectedFile[], checklist: Checklist): Promise<SelectedFile[]> {
  const contents = await readContents(
    project,
    files.filter(({ skip }) => !skip || skip === "secret"),
  );
  return files.map((file) => {
    const content = contents.get(file) ?? [];
    return typeof content === "string"
      ? { ...file, skip: file.skip ?? content }
      : { ...file, lines: content, skip: file.skip ?? skipByContent(file, content, checklist) };
  });
}

/** A change can excuse itself by these files, so whoever reads the result is told. */
function selfEdits(files: SelectedFile[]): string[] {
  const attributesSkip = files.some(({ skip }) => skip === "generated" || skip === "binary" || skip === "secret");
  const paths = files
    .filter(
      ({ skip, path }) =>
        (skip === "settings" && !path.endsWith(".gitignore")) || (attributesSkip && path.endsWith(".gitattributes")),
    )
    .map(({ path }) => path.replace(/(?<=\/dismissals\/).*/, ""));
  return paths.length > 0 ? [t`This change edits what it is reviewed by: ${[...new Set(paths)].join(", ")}`] : [];
}
