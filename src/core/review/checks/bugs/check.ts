// The bug hunt: raise suspicions for each group of the change, then verify each against the code that decides it.
import type { Rule } from "../../../rules";
import { groupBy } from "../../../system/group-by";
import { oneLine } from "../../../text/printable";
import { withEvidence } from "../../findings/evidence";
import type { Finding } from "../../findings/finding";
import { place } from "../../findings/locate";
import { refuseIfTooLarge } from "../../requests/limits";
import { isSubject } from "../../select/selected-file";
import { contextsFor, type Check, type CheckJob } from "../check";
import { hunt } from "./hunt";
import type { Assessment } from "./tasks";
import { unitsOf } from "./units";
import { verify, type SuspicionQuestion } from "./verify";

export const bugCheck: Check = {
  async run(rules, job) {
    refuseIfTooLarge(new Map(rules.map((rule) => [rule, "file"])), job.selection, job.options);
    await Promise.all(rules.map((rule) => huntFor(rule, job)));
  },
};

async function huntFor(rule: Rule, job: CheckJob): Promise<void> {
  const { selection, report } = job;
  const files = selection.files.filter((file) => !file.skip && isSubject(file, rule));
  const consulted = selection.references.get(rule)?.filter(({ skip }) => !skip);
  report({ judged: [{ rule, files, consulted }] });

  const contexts = await contextsFor(files.length > 0 ? [rule] : [], job);
  const units = files.flatMap((file) => unitsOf(rule, file, job, contexts.get(file.path)));
  await hunt(units, job, async (raised) => {
    const assessed = [...(await verify(raised, units, job))];
    const findingsThatAre = (verdict: Assessment["verdict"]) =>
      assessed.filter(([, it]) => it.verdict === verdict).map(([question, it]) => findingOf(question, it, job));
    report({ findings: onePerLine(findingsThatAre("serious")), minor: onePerLine(findingsThatAre("minor")) });
  });
}

function findingOf(question: SuspicionQuestion, assessment: Assessment, { selection }: CheckJob): Finding {
  const [title = "", trigger = "", consequence = ""] = [
    assessment.title,
    assessment.trigger,
    assessment.consequence,
  ].map(oneLine);
  const reason = `${trigger} ${consequence}`.trim() || question.claim.reason;
  const evidence = assessment.evidence.length > 0 ? assessment.evidence : question.claim.evidence;
  const claim = { ...question.claim, reason, evidence };
  const placeIn = (path = claim.path) => place({ ...claim, path }, question, selection.files).finding;
  // A defect that names an unknown file goes to the file in which it was raised.
  const finding = placeIn(placeIn().path === undefined ? question.listings[0]?.file.path : undefined);
  return {
    ...withEvidence(finding, claim, question),
    defect: { title: title || question.rule.text, trigger, consequence },
  };
}

/** A line has one id, so two defects on it are told as one. Otherwise dismissing the first would hide the second. */
function onePerLine(findings: Finding[]): Finding[] {
  return [...groupBy(findings, ({ id }) => id).values()].map((same) =>
    same.reduce((one, other) => {
      const both = (key: "title" | "trigger" | "consequence") => [one, other].map((it) => it.defect?.[key]).join(" / ");
      return {
        ...one,
        reason: `${one.reason} ${other.reason}`,
        evidence: [...(one.evidence ?? []), ...(other.evidence ?? [])],
        defect: { title: both("title"), trigger: both("trigger"), consequence: both("consequence") },
      };
    }),
  );
}
