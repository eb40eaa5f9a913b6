import { resolve } from "node:path";
import { t } from "@vscode/l10n";
import type { Rule } from "../rules";
import { KanzakiError } from "../system/error";
import { realPath } from "../system/files";

const MOST_LISTED = 10;

/** The one rule that `name` stands for: "12", "api/.kanzaki/rules.md:12", or some of its words. */
export function ruleNamed(rules: Rule[], name: string, root: string): Rule {
  const [rule, ...others] = candidatesFor(rules, name.trim(), root);
  if (!rule) {
    throw new KanzakiError("bad-input", t`No rule matches "${name}". Give its line, or some of its words.`);
  }
  if (others.length > 0) {
    const listed = [rule, ...others].slice(0, MOST_LISTED).map(({ path, line, text }) => `${path}:${line}  ${text}`);
    const message = t`${others.length + 1} rules match "${name}". Name one by its file and line.`;
    throw new KanzakiError("bad-input", [message, ...listed].join("\n"));
  }
  return rule;
}

function candidatesFor(rules: Rule[], name: string, root: string): Rule[] {
  const [, file, line] = /^(?:(.+):)?(\d+)$/.exec(name.normalize("NFKC")) ?? [];
  // A path may start at the root, as it is printed, or at the current folder.
  const places = file === undefined ? [] : [resolve(root, file), realPath(resolve(file))];
  const comparable = (text: string) => text.normalize("NFKC").replaceAll("`", "").toLowerCase();
  const ways = [
    (rule: Rule) => rule.line === Number(line) && (file === undefined || places.includes(resolve(root, rule.path))),
    (rule: Rule) => comparable(rule.text) === comparable(name),
    (rule: Rule) => line === undefined && comparable(rule.text).includes(comparable(name)),
  ];
  return ways.map((matches) => rules.filter(matches)).find((found) => found.length > 0) ?? [];
}
