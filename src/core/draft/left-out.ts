// Every passage ends as a rule, or is listed as left out with its reason.
import { t } from "@vscode/l10n";
import { lineText } from "../rules";
import { groupBy } from "../system/group-by";
import { oneLine, printable } from "../text/printable";
import type { Passage } from "./sources/passages";

/** Those that a user may want to act on come first. */
const REASONS = {
  failed: () => t`The rule failed its test twice`,
  unanswered: () => t`The model passed over it`,
  "too-long": () => t`Too long for the model's window`,
  vague: () => t`Too open for a reviewer to judge`,
  covered: () => t`Another rule asks it already`,
  tool: () => t`A linter or the compiler checks it`,
  process: () => t`About the way of working, which a change does not show`,
  commands: () => t`How to set up, build or run`,
  background: () => t`Background that asks for nothing`,
};

const MAX_ABOUT_LENGTH = 80;

export interface LeftOut {
  passages: Passage[];
  /** In a few words. Without them, the passage's start is shown. */
  about?: string;
  reason: keyof typeof REASONS;
}

export interface LeftOutGroup {
  reason: string;
  items: { path: string; line?: number; about: string }[];
}

/** Adds the passages of `due` that nothing accounts for, and drops those that a rule comes from after all. */
export function accountFor(due: Passage[], used: Set<Passage>, given: LeftOut[]): LeftOut[] {
  const mentioned = new Set(given.flatMap(({ passages }) => passages));
  const passedOver = due.filter((passage) => !used.has(passage) && !mentioned.has(passage));
  return [
    ...given.map((it) =>
      it.reason === "failed" ? it : { ...it, passages: it.passages.filter((own) => !used.has(own)) },
    ),
    ...passedOver.map((passage): LeftOut => ({ passages: [passage], reason: "unanswered" })),
  ];
}

/** `unread` has the reason for each file that was not read. */
export function groupLeftOut(leftOut: LeftOut[], unread: Map<string, string>): LeftOutGroup[] {
  const files = { reason: t`Not read`, items: [...unread].map(([path, about]) => ({ path, about })) };
  const groups = Object.entries(REASONS).map(([reason, describe]) => ({
    reason: describe(),
    items: leftOut
      .filter((it) => it.reason === reason)
      .flatMap(({ passages, about }) =>
        [...groupBy(passages, ({ path }) => path).values()].flatMap(([first]) =>
          first ? { path: first.path, line: first.line, about: printable(oneLine(about || startOf(first))) } : [],
        ),
      ),
  }));
  return [files, ...groups].filter(({ items }) => items.length > 0);
}

function startOf({ text }: Passage): string {
  const words = oneLine(lineText(text));
  return words.length > MAX_ABOUT_LENGTH ? `${words.slice(0, MAX_ABOUT_LENGTH)}…` : words;
}
