// One file as it stands in an editor, saved or not.
import { readContents } from "../../git/content/read";
import type { Entry } from "../../git/entry";
import { entryAgainstHead } from "../../git/head";
import type { Project } from "../../git/repository";
import { covers, needsModel, type CustomRules } from "../../rules";
import { compareLines } from "../../text/compare-lines";
import { findAtOnce } from "../checks/checks";
import { dismissalsOnDisk } from "../dismissals/apply";
import { dismissalTest } from "../dismissals/dismissals";
import type { Finding } from "../findings/finding";
import { isRestatement } from "../findings/restatement";
import { attributesOnDisk } from "../select/attributes";
import { classify, needsReading, withContent } from "../select/classify";
import { checklistAbove } from "../select/load-rules";

export type BufferMatcher = (lines: string[]) => Promise<Finding[]>;

/**
 * Reads the rules and the committed file once. The matcher then finds what the pattern rules would find in a
 * review of the working tree, with no process and no model.
 */
export async function bufferMatcher(project: Project, path: string, custom?: CustomRules): Promise<BufferMatcher> {
  const nothing = () => Promise.resolve([]);
  const checklist = await checklistAbove(project, [path], custom);
  const rules = checklist.rules.filter((rule) => !needsModel(rule) && covers(rule, path));
  const entry = rules.length > 0 && project.repository && (await entryAgainstHead(project.repository, path));
  if (!entry) {
    return nothing;
  }
  const [classified] = classify([entry], await attributesOnDisk(project, [entry]), checklist);
  const committed = classified && needsReading(classified, checklist) && (await committedLines(project, classified));
  if (!committed) {
    return nothing;
  }

  const isDismissed = dismissalTest(await dismissalsOnDisk(project.root));
  return async (current) => {
    const file = withContent(classified, { lines: await compareLines(committed, current) }, checklist);
    return rules
      .flatMap((rule) => findAtOnce(rule, file) ?? [])
      .filter((finding) => !isDismissed(finding) && !isRestatement(finding, [file]));
  };
}

async function committedLines(project: Project, { path, before }: Entry): Promise<string[] | undefined> {
  const committed: Entry = { path, status: "present", kind: "file", after: before };
  const content = (await readContents(project, [committed])).get(committed);
  return content?.skip ? undefined : content?.lines.map((line) => line.text);
}
