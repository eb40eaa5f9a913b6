// The text of the summary and of each thread.
import { code, costMarkdown, findingMarkdown, inert, summaryMarkdown } from "../../report/markdown";
import { locationOf, titleOf } from "../../report/wording";
import type { Finding, ReviewResult } from "../../review/result";
import { unwrittenRule } from "../../rules";
import type { Forge } from "../clients/forge";
import type { Suggestion } from "./fixes";
import { findingOf, type Tracked } from "./reconcile";

/** GitHub takes 65,536 characters, and the marker needs its share. */
const SUMMARY_LENGTH = 30_000;
const THREAD_LENGTH = 10_000;
const MOST_UNCONFIRMED = 20;

export function threadText({ posted, finding }: Tracked, head: string, suggestion = ""): string {
  const shown = finding ?? findingOf({ posted }, unwrittenRule({ ...posted.rule, path: "" }));
  // Whole paragraphs are dropped, since a cut could open a code span.
  const text = findingMarkdown(shown)
    .split("\n\n")
    .filter((paragraph, index) => index < 12 && paragraph.length < THREAD_LENGTH / 4)
    .join("\n\n");
  const commit = code(head.slice(0, 8));
  const folded = (news: string) => `${news}\n\n<details><summary>The finding</summary>\n\n${text}\n\n</details>`;
  switch (posted.state) {
    case "open":
      return [text, suggestion, "<sub>Wrong? Reply `/kanzaki dismiss <reason>`.</sub>"].filter(Boolean).join("\n\n");
    case "unconfirmed":
      return `${text}\n\n**Not confirmed.** The review of ${commit} did not report this, so it no longer counts. Its line has not changed, so resolve the thread if it was fixed elsewhere.`;
    case "waived":
    case "dismissed":
      return folded(`**Dismissed:** ${inert(shown.dismissalReason ?? "")}`);
    case "gone":
      return folded(finding ? `**Fixed** as of ${commit}.` : `**No longer applies** as of ${commit}.`);
  }
}

/** Where the forge cannot apply a suggestion, it is shown as a diff. */
export function suggestionText({ original, lines }: Suggestion, { suggestionFence }: Forge): string {
  const rows = suggestionFence ? lines : [...original.map((it) => `-${it}`), ...lines.map((it) => `+${it}`)];
  return ["```" + (suggestionFence?.(original.length - 1) ?? "diff"), ...rows, "```"].join("\n");
}

/** All but the cost, which differs in a rerun. */
export function summaryText(result: ReviewResult, tracked: Tracked[]): string {
  const links = new Map(tracked.map(({ finding, thread }) => [finding, thread?.first.url]));
  const linkTo = (finding: Finding) => links.get(finding);
  const unconfirmed = tracked
    .filter(({ posted, isCounted }) => !isCounted && ["open", "unconfirmed"].includes(posted.state))
    .flatMap(({ finding }) =>
      finding ? `- ${code(locationOf(finding))}: ${inert(titleOf(finding).slice(0, 200))}` : [],
    )
    .sort();
  const more = unconfirmed.length - MOST_UNCONFIRMED;
  return [
    summaryMarkdown(result, { linkTo, maxLength: SUMMARY_LENGTH }),
    unconfirmed.length > 0 && "### Reported earlier, and not known to be fixed",
    [...unconfirmed.slice(0, MOST_UNCONFIRMED), ...(more > 0 ? [`- ${more} more`] : [])].join("\n"),
    result.findings.length > 0 &&
      "If a finding is wrong, someone with write access can waive it with a comment: `/kanzaki dismiss <id> <reason>`.",
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function refusalText(reason: string): string {
  return `## Kanzaki: Not reviewed\n\n${inert(reason.slice(0, 2000))}`;
}

export function footerText(head: string, result?: ReviewResult): string {
  return `<sub>${[`Commit ${code(head.slice(0, 8))}`, ...(result ? [costMarkdown(result)] : [])].join(" · ")}</sub>`;
}
