import { t } from "@vscode/l10n";
import { entryAgainstHead } from "../git/head";
import type { Project } from "../git/repository";
import type { AskerOptions } from "../models/asker";
import type { Model } from "../models/model";
import type { TaskRunner } from "../models/task-runner";
import {
  checklistAbove,
  contextAroundLine,
  excerptTokens,
  LOOKUP_ROUNDS,
  skipsOnDisk,
  type Excerpt,
  type Lookup,
} from "../review";
import { SKIP_REASONS, type Finding } from "../review/result";
import { findPattern, type CustomRules } from "../rules";
import { KanzakiError } from "../system/error";
import { confine, pathFrom } from "../system/files";
import { holdsMask } from "../text/mask";
import { maskLines } from "../text/mask-secrets";
import { oneLine } from "../text/printable";
import { placeEdits, type LineEdit } from "./edits";
import { fixPrompt, fixTask, linesToShow, roomIn } from "./prompt";

export interface FixOptions extends Omit<AskerOptions, "requestLimit"> {
  project: Project;
  model: Model;
  customRules?: CustomRules;
  changedFilesOnly?: boolean;
}

interface FixRequest extends FixOptions {
  finding: Finding & { path: string };
  /** The file as it stands now, and the finding's line in it. */
  lines: string[];
  line: number;
  /** An earlier fix rewrote that line, so the model may find nothing left to do. */
  mayBeFixed: boolean;
}

/** Asks for a small edit and checks it. It changes no file, and rejects with the reason when there is no fix. */
export async function proposeFix(request: FixRequest, runner: TaskRunner): Promise<LineEdit[]> {
  const { model, finding, lines, line } = request;
  await refuseUnlessShareable(request);

  const shareable = maskLines(lines);
  const shown = linesToShow(shareable, line, model.contextTokens);
  if (!shown.has(line - 1)) {
    throw new KanzakiError("too-large", t`This line is too long to send to the model. Fix it by hand.`);
  }
  const reply = await askWithContext(request, runner, (excerpts) =>
    fixPrompt(finding, line, shareable, shown, excerpts),
  );

  const edits = placeEdits(reply.edits, shareable, (index) => shown.has(index)).map((it) =>
    unmasked(it, shareable, lines),
  );
  const isFixedAlready = request.mayBeFixed && !reply.obstacle && !reply.lookups?.length;
  if (edits.length === 0 && !isFixedAlready) {
    const obstacle = oneLine(reply.obstacle ?? t`Fix it by hand, or copy the feedback to a coding agent.`);
    throw new KanzakiError("bad-input", t`The model found no small fix in this file. ${obstacle}`);
  }
  const { forbid } = finding.rule;
  // A neighbouring line that the edit only repeats may have a finding of its own.
  const isOwn = (text: string) => text === lines[line - 1] || !lines.includes(text);
  if (forbid && edits.some((edit) => edit.lines.some((text) => isOwn(text) && findPattern(forbid, text)))) {
    throw new KanzakiError("bad-input", t`The model's fix still breaks the rule. Ask again, or fix it by hand.`);
  }
  return edits;
}

/** Shows the finding's evidence and the definitions that its lines use, and answers the model's lookups. */
async function askWithContext(request: FixRequest, runner: TaskRunner, promptWith: (excerpts: Excerpt[]) => string) {
  const { model, finding } = request;
  const context = await contextAroundLine(request, { ...request, path: finding.path });
  // The file takes half of the room, and the rest is shared out here.
  const budget = Math.min(4000, roomIn(model.contextTokens) / 8);
  const cited = (finding.evidence ?? []).map(({ path, line }): Lookup => ({ kind: "file", target: `${path}:${line}` }));
  const lookUp = (lookups: Lookup[]) => context.lookUp({ lookups, from: finding.path, budget, about: finding.reason });
  let size = 0;
  const excerpts = [
    ...(cited.length > 0 ? await lookUp(cited) : []),
    ...((await context.supply()).get(finding.path)?.excerpts ?? []).filter(
      (it) => (size += excerptTokens(it)) <= budget,
    ),
  ];

  for (let round = 1; ; round++) {
    const reply = await runner.ask(fixTask, promptWith(excerpts));
    if (reply.edits.length > 0 || !reply.lookups?.length || round > LOOKUP_ROUNDS) {
      return reply;
    }
    excerpts.push(...(await lookUp(reply.lookups)));
  }
}

/** The model may remove a masked line or repeat it. A mask must never be written in place of its secret. */
function unmasked(edit: LineEdit, masked: string[], lines: string[]): LineEdit {
  const { start, count } = edit;
  const replaced = masked
    .slice(start, start + count)
    .map((text, offset) => ({ text, real: lines[start + offset] ?? "" }));
  const hadMask = masked.some((text, index) => text !== lines[index]);
  const restore = (text: string) => {
    const index = replaced.findIndex((it) => it.text === text);
    if (index < 0 && hadMask && holdsMask(text)) {
      throw new KanzakiError("bad-input", t`The model's fix rewrites a line that holds a secret. Fix it by hand.`);
    }
    return index < 0 ? text : (replaced.splice(index, 1)[0]?.real ?? text);
  };
  return { ...edit, lines: edit.lines.map(restore) };
}

/** Fix sends no file that a review would hold back. The file may have become a link since, so its target is judged. */
async function refuseUnlessShareable({ project, customRules, finding }: FixRequest): Promise<void> {
  const refuseIfSkipped = async (path: string) => {
    const known = project.repository && (await entryAgainstHead(project.repository, path));
    const checklist = await checklistAbove(project, [path], customRules);
    const skip = (await skipsOnDisk(project, [known ?? path], checklist)).get(path);
    if (skip) {
      throw new KanzakiError(
        "unsafe-path",
        t`${path} is never sent to a model (${SKIP_REASONS[skip]()}). Fix it by hand.`,
      );
    }
  };

  await refuseIfSkipped(finding.path);
  const target = pathFrom(project.root, confine(project.root, finding.path));
  if (target !== finding.path) {
    await refuseIfSkipped(target);
  }
}
