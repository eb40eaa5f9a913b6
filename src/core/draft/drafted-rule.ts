// Makes a rule of what the model wrote. Code has the last word on its scope and its severity.
import { extname } from "node:path";
import { t } from "@vscode/l10n";
import { headingOf, itemOf } from "../learn/edit-markdown";
import { asCode, asHeadingTitle, asLine, asPattern } from "../learn/evolve";
import { patternTag } from "../learn/rules-file";
import { covers, examplesIn, fenceOf, parseRules, RULES_PATH, toRules, type Rule } from "../rules";
import { maskSecrets } from "../text/mask-secrets";
import type { Candidate } from "./ask-for-rules";
import { originComment } from "./origin";
import { narrowed } from "./sources/scope";

export interface DraftedRule extends Candidate {
  /** As a review would read it. */
  rule: Rule;
  heading: string;
  /** The list item, as it is written into the rules file. */
  lines: string[];
  /** What the user should know before taking it. */
  notes: string[];
}

export interface FailedRule extends Candidate {
  problems: string[];
}

const SOFT_WORDS =
  /\b(avoid|prefer|should|consider|try to|ideally|recommend|encourage|discourage|(if|when|where)(ever)? (possible|needed|appropriate|applicable))|避け|なるべく|できるだけ|望ましい|推奨/i;
const HARD_WORDS = /\b(must|never|always|only|do not|don['’]t|required|forbidden)\b|必ず|禁止|必須|絶対/i;

export function toDraftedRule(candidate: Candidate, paths: string[]): DraftedRule | FailedRule {
  const { written, passages } = candidate;
  const failed = (...problems: string[]) => ({ ...candidate, problems });
  const globs = narrowed(passages[0].scope, written.globs.map(asWords).filter(Boolean), paths);
  if (!globs) {
    return failed(t`Its globs take no file in the scope of its document.`);
  }

  const text = asWords(written.text);
  const detail = asWords(written.detail);
  const forbid = written.forbid && asPattern(asLine(written.forbid));
  const when = !forbid && written.when && asPattern(asLine(written.when));
  const severity = blocks(candidate) ? "error" : "warn";
  const tags = [severity === "warn" && "!warn", forbid ? patternTag("@forbid", forbid) : `@${written.reach}`];
  const first = ["[ ]", ...tags, text, when && patternTag("@when", when), originComment(passages)].filter(Boolean);

  const example = forbid || written.reach === "file" ? written.example : null;
  const path = asWords(example?.path ?? "").replace(/^\.?\/|`/g, "");
  const fences = (["bad", "good"] as const).flatMap((kind) =>
    example ? [fenceOf({ kind, language: extname(path).slice(1), path, lines: asCode(example[kind]) })] : [],
  );
  const lines = itemOf("-", first.join(" "), detail ? [detail] : [], ...fences);
  const heading = headingOf(asHeadingTitle(asWords(written.group)) || t`Conventions`, globs);

  const parsed = parseRules([`## ${heading}`, "", ...lines].join("\n"));
  const [rule, ...others] = toRules(parsed, { path: RULES_PATH, folder: "" }, paths);
  if (parsed.problems.length > 0) {
    return failed(...parsed.problems.map(({ message }) => message));
  }
  // A document could have the model write tags, a heading or more rules in place of words.
  const { examples, prose } = examplesIn(rule?.detail ?? "");
  const isAsMeant = rule?.text === text && prose === detail && String(rule.globs) === String(globs);
  if (!isAsMeant || others.length > 0 || examples.length !== fences.length) {
    return failed(t`It could not be read back as one rule with its examples.`);
  }
  if (example && !covers(rule, path)) {
    return failed(t`Its globs leave out ${path}, which it must apply to.`);
  }
  return { ...candidate, rule, heading, lines, notes: [] };
}

export function hasFailed(rule: DraftedRule | FailedRule): rule is FailedRule {
  return "problems" in rule;
}

/** "Avoid" and "prefer" never block, whatever the model says. */
function blocks({ written, passages }: Candidate): boolean {
  const prose = (text: string) => text.replace(/```[^]*?```|`[^`]*`/g, "").replace(/\s+/g, " ");
  const isSoft = (text: string) => SOFT_WORDS.test(prose(text)) && !HARD_WORDS.test(prose(text));
  return written.blocks && !SOFT_WORDS.test(prose(written.text)) && !passages.every(({ text }) => isSoft(text));
}

function asWords(text: string): string {
  return asLine(maskSecrets(text)).normalize("NFC").replaceAll("\u00a0", " ");
}
