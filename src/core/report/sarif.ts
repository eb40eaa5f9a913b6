import { fingerprintOf } from "../review";
import { SKIP_REASONS, type Finding, type ReviewResult } from "../review/result";
import type { Rule } from "../rules";
import { ruleIdOf } from "./json";
import { gapsByReason, isBuiltIn, levelOf, requiredPlace, shownAt, unstagedLines } from "./wording";

/** In a SARIF message, square brackets make a link and braces a placeholder. */
const message = (text: string) => ({ text: text.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&") });

export function toSarif(result: ReviewResult, version: string) {
  const gaps = [...gapsByReason(result).values()].flat();
  const rules = new Map(result.rules.map(({ rule }) => [ruleIdOf(rule), rule]));
  return {
    $schema: "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "Kanzaki", version, rules: [...rules].map(([id, rule]) => ruleSarif(id, rule)) } },
        columnKind: "utf16CodeUnits",
        results: result.findings.map((finding) => findingSarif(finding, result)),
        invocations: [
          {
            // Code scanning rejects a run that did not succeed, which an unchecked warning is not worth.
            executionSuccessful: !gaps.some(({ rule }) => rule.severity === "error") && !result.unstaged,
            toolExecutionNotifications: [
              ...gaps.map(({ rule, reason }) => ({
                level: levelOf(rule),
                message: message(`Not checked: ${rule.text}. ${reason}`),
                associatedRule: { id: ruleIdOf(rule) },
              })),
              ...unstagedLines(result.unstaged).map((line) => ({ level: "error", message: message(line) })),
              ...notes(result).map((note) => ({ level: "note", message: message(note) })),
            ],
          },
        ],
      },
    ],
  };
}

function notes({ notices, files, overturned }: ReviewResult): string[] {
  return [
    ...notices,
    ...files.flatMap(({ path, skip }) => (skip ? `Skipped ${path}: ${SKIP_REASONS[skip]()}` : [])),
    ...overturned.map(({ finding, reason }) => `Overturned on a second look: ${finding.reason} ${reason}`),
  ];
}

function ruleSarif(id: string, rule: Rule) {
  const origin = isBuiltIn(rule) ? "" : `${rule.path}:${rule.line}`;
  const help = message([rule.text, rule.detail, origin].filter(Boolean).join("\n\n"));
  const description = message(rule.text);
  return {
    id,
    shortDescription: description,
    fullDescription: description,
    help,
    defaultConfiguration: { level: levelOf(rule) },
  };
}

function artifactAt(path: string) {
  return { uri: path.split("/").map(encodeURIComponent).join("/"), uriBaseId: "%SRCROOT%" };
}

function findingSarif(finding: Finding, result: ReviewResult) {
  const { rule, path, line, span, reason, place, defect, evidence = [] } = finding;
  const where = requiredPlace(shownAt(finding), result);
  const columns = span && line !== undefined ? { startColumn: span.start + 1, endColumn: span.end + 1 } : {};
  return {
    ruleId: ruleIdOf(rule),
    level: levelOf(rule),
    message: message(defect ? `${defect.title}. ${reason}` : reason || rule.text),
    locations: [
      {
        physicalLocation: {
          artifactLocation: artifactAt(where.path),
          region: { startLine: where.line, ...columns },
        },
      },
    ],
    relatedLocations: evidence.map((it, id) => ({
      id,
      message: message(it.quote),
      physicalLocation: { artifactLocation: artifactAt(it.path), region: { startLine: it.line } },
    })),
    partialFingerprints: { "kanzaki/v1": fingerprintOf(rule, path, place) },
  };
}
