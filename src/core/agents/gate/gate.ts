import { t } from "@vscode/l10n";
import { messageOf } from "../../system/error";
import { printable } from "../../text/printable";
import type { HookEvent } from "../hooks/event";
import type { HookResult } from "../hooks/request";
import type { Session } from "../hooks/session";
import { fileTime, readActivity } from "./activity";
import { hasGateState } from "./folder";
import { settingsDigest } from "./guard-settings";
import {
  costNotice,
  findingNotices,
  gapNotices,
  MAX_ROUNDS,
  returnMessage,
  warningsMessage,
  type GateFinding,
} from "./messages";
import { objectionsIn } from "./objections";
import { reviewWork, type Outcome } from "./review-work";
import { closedAt, readTurn, saveTurn, type Turn } from "./state";

/** Reviews what the agent wrote. Errors and serious defects go back to it, and everything else goes to the user. */
export async function runGate(session: Session, event: HookEvent, env: NodeJS.ProcessEnv): Promise<HookResult> {
  const turn = readTurn(session);
  if (!turn || !hasGateState(session)) {
    return { notice: t`This turn was not reviewed, because no hook saw it begin. The next one will be.` };
  }

  const time = fileTime(session);
  const outcome = await reviewWork(session, turn, time, env).catch((error: unknown): Outcome => {
    return { results: [], notices: [t`This turn was not reviewed: ${messageOf(error)}`], baselines: turn.baselines };
  });
  const findings = findingsOf(outcome);
  const serious = findings.filter(isSerious);
  const warnings = findings.filter((it) => !isSerious(it));
  const objections = { ...objectionsIn(event, turn.returned, outcome.digest), ...turn.objections };
  const due = serious.filter(({ id }) => !(id in objections));
  const round = (turn.returned?.round ?? 0) + 1;
  if (due.length > 0 && round <= MAX_ROUNDS) {
    const returned = {
      round,
      change: outcome.digest ?? "",
      findings: due.map(({ id }) => id),
      replyLength: event.reply?.length ?? 0,
    };
    saveTurn(session, { ...turn, isOpen: true, returned, objections });
    return { message: returnMessage(due, warnings, round, event), notice: costNotice(outcome.results) };
  }

  const notices = [
    ...findingNotices(serious, warnings, objections, event),
    ...new Set([...outcome.results.flatMap((it) => gapNotices(it, event)), ...outcome.notices]),
    ...[costNotice(outcome.results) ?? []].flat(),
  ];
  if (turn.settings !== settingsDigest(session.root, env)) {
    notices.push(t`The hook settings were changed during this turn. Check that you wanted that.`);
  }
  const text = notices.map(printable).join("\n");

  const isComplete = outcome.results.every(({ rules }) => rules.every(({ unchecked }) => unchecked.length === 0));
  saveTurn(session, {
    ...closedAt(turn, time),
    // The agent may go on without a prompt. Its next stop then tries again what could not be checked.
    baselines: isComplete ? outcome.baselines : turn.baselines,
    prompts: outcome.digest ? [] : turn.prompts,
    returned: undefined,
    objections,
    notices: [],
    isBusy: event.hasBackgroundWork || startedJob(session, turn),
    report: { time, text },
    warnings: warnings.length > 0 ? warningsMessage(warnings, event) : turn.warnings,
  });
  return text ? { notice: text } : {};
}

function startedJob(session: Session, { times }: Turn): boolean {
  return readActivity(session).some(({ kind, time }) => kind === "background" && time >= (times.at(-1)?.start ?? 0));
}

/** The same line may be on disk and on a branch. It is listed once, where it was found first. */
function findingsOf({ results }: Outcome): GateFinding[] {
  const seen = new Set<string>();
  return results.flatMap(({ findings, root, ref }) => {
    const fresh = findings.filter(({ id, rule }) => rule.kind !== "scar" && !seen.has(id));
    fresh.forEach(({ id }) => seen.add(id));
    return fresh.map((finding) => ({ ...finding, root, ref }));
  });
}

/** A verified defect goes back even if its rule only warns: that is to spare a commit, and the agent can dispute it. */
function isSerious({ rule, defect }: GateFinding): boolean {
  return rule.severity === "error" || defect !== undefined;
}
