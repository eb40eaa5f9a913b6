// The result for people on a forge: a comment, a thread or a job's summary.
import { SKIP_REASONS, type Finding, type ReviewResult } from "../review/result";
import { groupBy } from "../system/group-by";
import { code, inert } from "./inert";
import { conclusionLabel, costPhrase, countPhrases } from "./totals";
import { gapsByReason, huntSummary, levelOf, locationOf, titleOf, unstagedLines, whyEmpty } from "./wording";

export { code, inert };

const SHORT_LIST_LENGTH = 10;

export interface MarkdownOptions {
  /** The address of a finding's line or thread. */
  linkTo?: (finding: Finding) => string | undefined;
  /** Lists are cut to stay within this many characters, and say how much they left out. */
  maxLength?: number;
}

/** A titled list. Its items are Markdown. */
interface Section {
  title: string;
  items: string[];
  isFolded?: boolean;
}

export function renderMarkdown(result: ReviewResult, options: MarkdownOptions = {}): string {
  const cost = costMarkdown(result);
  const maxLength = (options.maxLength ?? Infinity) - cost.length - 3;
  return `${summaryMarkdown(result, { ...options, maxLength })}\n\n${cost}\n`;
}

/** Everything but the cost, so it is the same for a review that is repeated from the cache. */
export function summaryMarkdown(result: ReviewResult, { linkTo, maxLength = Infinity }: MarkdownOptions = {}): string {
  const remark = whyEmpty(result) ?? huntSummary(result)?.concat(".");
  const head = [
    `## Kanzaki: ${conclusionLabel(result)}`,
    countPhrases(result).join(" · "),
    ...(remark ? [remark] : []),
  ];
  const sections = sectionsOf(result, linkTo).filter(({ items }) => items.length > 0);
  const render = (limit: number) => [...head, ...sections.map((it) => sectionMarkdown(it, limit))].join("\n\n");

  let limit = Math.max(0, ...sections.map(({ items }) => items.length));
  let text = render(limit);
  while (text.length > maxLength && limit > 0) {
    limit = Math.floor(limit * 0.8);
    text = render(limit);
  }
  return text;
}

export function costMarkdown(result: ReviewResult): string {
  return [...(result.model ? [code(result.model)] : []), costPhrase(result)].join(" · ");
}

/** A finding that is shown on its own line of the diff, so with no place or quote. */
export function findingMarkdown(finding: Finding): string {
  return [
    headline(finding),
    inert(finding.reason),
    finding.removed && finding.quote && `Removed line: ${code(finding.quote)}`,
    ...evidenceOf(finding),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function sectionsOf(result: ReviewResult, linkTo: MarkdownOptions["linkTo"]): Section[] {
  const item = (finding: Finding, remark?: string) => findingItem(finding, linkTo?.(finding), remark);
  const errorsFirst = ["error", "warning"].flatMap((level) =>
    result.findings.filter((it) => levelOf(it.rule) === level),
  );
  return [
    { title: "Not checked", items: uncheckedItems(result) },
    { title: "Findings", items: errorsFirst.map((it) => item(it)) },
    { title: "Dismissed", items: result.dismissed.map((it) => item(it, `Dismissed: ${it.dismissalReason ?? ""}`)) },
    { title: "Notes", items: [...unstagedLines(result.unstaged), ...result.notices].map(inert) },
    {
      title: "Minor defects, not counted",
      items: result.minor.map((it) => minorItem(it, linkTo?.(it))),
      isFolded: true,
    },
    {
      title: "Overturned on a second look",
      items: result.overturned.map(({ finding, reason }) => item(finding, `Overturned: ${reason}`)),
      isFolded: true,
    },
    { title: "Skipped files", items: skippedItems(result), isFolded: true },
  ];
}

function sectionMarkdown({ title, items, isFolded }: Section, limit: number): string {
  const more = items.length > limit ? [`${items.length - limit} more, for which there is no room here`] : [];
  const list = [...items.slice(0, limit), ...more].map((item) => `- ${item.replaceAll("\n", "\n  ")}`).join("\n");
  return isFolded ? `<details><summary>${title}</summary>\n\n${list}\n\n</details>` : `### ${title}\n\n${list}`;
}

function headline(finding: Finding): string {
  const severity = finding.rule.severity === "error" ? "Error" : "Warning";
  return `**${severity}:** ${inert(titleOf(finding))} · ${code(finding.id)}`;
}

function findingItem(finding: Finding, link: string | undefined, remark = ""): string {
  const { reason, quote, removed } = finding;
  return lines([
    headline(finding),
    `${placeOf(finding, link)}${quote ? `${removed ? ", removed" : ""}: ${code(quote)}` : ""}`,
    inert(reason),
    ...evidenceOf(finding),
    inert(remark),
  ]);
}

function minorItem(finding: Finding, link: string | undefined): string {
  return lines([`${placeOf(finding, link)}: ${inert(titleOf(finding))}`, inert(finding.reason)]);
}

/** A backslash ends a line on every forge. A bare line break does so only in some comments. */
function lines(parts: string[]): string {
  return parts.filter(Boolean).join("\\\n");
}

function placeOf(finding: Finding, link: string | undefined): string {
  const place = code(locationOf(finding));
  return link ? `[${place}](<${link.replace(/[\s<>\\]/g, encodeURIComponent)}>)` : place;
}

function evidenceOf({ evidence = [] }: Finding): string[] {
  return evidence.map(({ path, line, quote }) => `See ${code(`${path}:${line}`)}: ${code(quote)}`);
}

function uncheckedItems(result: ReviewResult): string[] {
  return [...gapsByReason(result)].map(([reason, gaps]) => {
    const rules = gaps.map(({ rule, paths }) => {
      const where = paths.length > 0 ? ` (${shortList(paths.map(code)).join(", ")})` : "";
      return `${levelOf(rule)}: ${inert(rule.text)}${where}`;
    });
    return [inert(reason), ...shortList(rules).map((rule) => `- ${rule}`)].join("\n");
  });
}

function skippedItems({ files }: ReviewResult): string[] {
  return [...groupBy(files, (file) => file.skip)].flatMap(([skip, group]) =>
    skip ? `${inert(SKIP_REASONS[skip]())}: ${shortList(group.map(({ path }) => code(path))).join(", ")}` : [],
  );
}

function shortList(items: string[]): string[] {
  const more = items.length - SHORT_LIST_LENGTH;
  return more > 0 ? [...items.slice(0, SHORT_LIST_LENGTH), `and ${more} more`] : items;
}
