import { formatUsd } from "../core/models/usage/prices";
import { describeSource, whyEmpty } from "../core/report/wording";
import type { Preview } from "../core/review";
import { SKIP_REASONS, type RuleOutcome } from "../core/review/result";
import { needsModel } from "../core/rules";
import { colors, count, plain } from "./terminal";
import { paragraphs, severityOf } from "./text-report";

const { bold, dim, yellow } = colors;

const WHY_SHOWN = {
  definition: "defines",
  use: "uses",
  "old value": "has the old value of",
  lookup: "the model asked for",
  note: "",
};

export function renderPreview(
  { planned, prompts, inputTokens, verifyTokens, outputTokens, usd, provisional }: Preview,
  verbose = false,
): string {
  const applying = planned.rules.filter(({ outcome }) => outcome !== "not applicable");
  const empty = whyEmpty(planned);
  const tokens = prompts.length > 0 ? `, about ${count(inputTokens, "token")} in and ${outputTokens} out` : "";
  const price = usd === undefined ? "" : `, about ${formatUsd(usd)}`;

  return paragraphs([
    ...(verbose ? prompts : []).map(({ system, user, schema }, index) => [
      bold(`Request ${index + 1} of ${prompts.length} (${schema.name})`),
      ...`${system}\n\n${user}`.split("\n").map(plain),
      dim(`Schema: ${JSON.stringify(schema.json)}`),
    ]),
    [`Source: ${plain(describeSource(planned.source))}`, `Model: ${plain(planned.model ?? "none is set up")}`],
    planned.files.map(({ path, skip }) =>
      skip ? `${dim("skipped")}   ${plain(path)}  (${SKIP_REASONS[skip]()})` : `reviewed  ${plain(path)}`,
    ),
    planned.context.map(({ path, spans, reason, subject }) => {
      const lines = spans.map(({ start, end }) => (start === end ? start : `${start}-${end}`)).join(", ");
      return `context   ${plain(path)}, lines ${lines}  ${dim(`(${WHY_SHOWN[reason]} ${plain(subject)})`)}`;
    }),
    applying.map((it) => `${severityOf(it.rule)}  ${plain(it.rule.text)}  ${dim(`(${workFor(it, provisional)})`)}`),
    [
      ...planned.notices.map((notice) => `${yellow("Note:")} ${plain(notice)}`),
      ...(verifyTokens > 0
        ? [
            `Verifying what the hunt raises usually sends about ${count(verifyTokens, "token")} more. The hunt's thinking is not in this estimate.`,
          ]
        : []),
      ...(provisional
        ? [
            "The model first sorts new rules and picks the evidence in a large change, so the later requests may differ.",
          ]
        : []),
      ...(empty ? [yellow(empty)] : []),
    ],
    [
      `${bold("Preview")}: ${count(prompts.length, "request")}${tokens}${price} · ${count(planned.usage.cacheHits, "answer")} cached · nothing was sent`,
    ],
  ]);
}

function workFor({ rule, sent, unchecked }: RuleOutcome, provisional: boolean): string {
  if (unchecked[0]) {
    return provisional ? "to be asked, if its evidence fits" : `will not be checked: ${unchecked[0].reason}`;
  }
  return !needsModel(rule)
    ? `${rule.kind}, no model`
    : sent
      ? `to be asked about ${count(sent.length, "file")}`
      : "cached";
}
