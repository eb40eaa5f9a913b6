// Fences that were meant as examples, but that no test of the rule would run.
import { t } from "@vscode/l10n";
import { labelOf } from "../examples";
import { withAsciiSyntax } from "../markdown/ascii-syntax";
import { textStart, type Block } from "../markdown/blocks";
import { indentOf, marginOf } from "../markdown/lines";
import type { Section } from "../markdown/outline";
import { replacing, slipAt, type Piece, type Slip } from "./slip";

const BAD =
  /^(?:bad|ng|wrong|incorrect|invalid|fails?|violation|don'?t|avoid|(?:悪い|ng|違反|だめな|ダメな)例?|[❌✗✘×👎])$/u;
const GOOD = /^(?:good|ok|right|correct|valid|pass(?:es)?|do|prefer|(?:良い|よい|ok|正しい)例?|[✅✓✔⭕○👍])$/u;
/** A path, a language such as "c++" or "objective-c", or a sign. */
const LABEL_WORD = /[^\s:,=()[\]{}"]*[./][^\s,()[\]{}"]+|objective-c|[\p{L}\p{N}+#']+|[\p{So}×]/gu;
const LONGEST_LABEL = 300;

export function findExampleSlips({ blocks, entries }: Section, lines: string[]): Slip[] {
  const rules = new Set(entries.map(({ item }) => item));
  const owned = new Set<Block | undefined>();
  const slips: Slip[] = [];
  let rule: Block | undefined;
  /** The blocks since the rule that do not belong to it, and the examples among them. */
  let loose: { blocks: Block[]; examples: Block[] } = { blocks: [], examples: [] };

  for (const block of [...blocks, undefined]) {
    if (!block || rules.has(block)) {
      slips.push(...(rule ? unindented(rule, loose.blocks, loose.examples, lines) : []));
      [rule, loose] = [block, { blocks: [], examples: [] }];
      owned.add(block);
    } else if (block.parent && owned.has(block.parent)) {
      owned.add(block);
      slips.push(...(block.kind === "fence" ? mislabelled(labelPiece(block, lines)) : []));
    } else if (block.kind !== "blank") {
      loose.blocks.push(block);
      const { source, start } = labelPiece(block, lines);
      loose.examples.push(...(block.kind === "fence" && labelMeantBy(source.slice(start)) ? [block] : []));
    }
  }
  return slips;
}

/** The words after a fence's opening mark. */
function labelPiece({ start: index }: Block, lines: string[]): Piece {
  const source = lines[index] ?? "";
  const mark = /(?:`{3,}|~{3,})\s*/.exec(source);
  return { line: index + 1, source, start: mark ? mark.index + mark[0].length : 0, end: source.trimEnd().length };
}

/** As "ts bad src/a.ts", if some word says that it is an example. */
function labelMeantBy(label: string): string | undefined {
  const words = withAsciiSyntax(label.slice(0, LONGEST_LABEL)).match(LABEL_WORD) ?? [];
  const at = words.slice(0, 3).findIndex((word) => [BAD, GOOD].some((kind) => kind.test(word.toLowerCase())));
  if (at < 0) {
    return undefined;
  }
  const others = words.toSpliced(at, 1);
  const language = /^(?!example$)[a-z][\w+#-]*$/i.exec(others[0] ?? "")?.[0];
  const path = others.find((word) => /[./]\w|^[A-Z]\w*file$/.test(word));
  const kind = BAD.test(words[at]?.toLowerCase() ?? "") ? "bad" : "good";
  return [language === path ? undefined : language, kind, path].filter(Boolean).join(" ");
}

function mislabelled(piece: Piece): Slip[] {
  const typed = piece.source.slice(piece.start, piece.end);
  const [meant, read] = [labelMeantBy(typed), labelOf(piece.source)];
  // "bad ts" and "ts bad example" are read as naming a file.
  const hasFalsePath = read?.path !== undefined && !/^\P{Ll}\S*$|[./]\w/u.test(read.path);
  const isReversed = read?.language === "" && /^[a-z+#]+ \S*[./]/.test(read.path ?? "");
  if (!meant || (read && !hasFalsePath && !isReversed)) {
    return [];
  }
  const message = read
    ? t`${read.path ?? ""} is read as the name of the example's file. Mark the fence ${meant}.`
    : t`A fence marked ${typed} is not tested as an example. Mark it ${meant}.`;
  return [slipAt(piece, "unread-example", message, [replacing(piece, t`Change to ${meant}`, meant)])];
}

/** One warning for them all. What stands between them moves too, or it would cut them off from the rule. */
function unindented(rule: Block, loose: Block[], examples: Block[], lines: string[]): Slip[] {
  const [from, first, last] = [loose[0], examples[0], examples.at(-1)];
  if (!from || !first || !last) {
    return [];
  }
  const ruleLine = lines[rule.start] ?? "";
  const margin = marginOf(ruleLine) + " ".repeat(Math.max(2, textStart(ruleLine) - marginOf(ruleLine).length));
  const moved = loose.filter(({ start }) => start <= last.start);
  const leastIndent = moved.reduce((least, { start }) => Math.min(least, indentOf(lines[start] ?? "")), Infinity);
  const added = " ".repeat(Math.max(2, indentOf(margin) - leastIndent));
  const repair = {
    title: t`Indent it under the rule on line ${rule.start + 1}`,
    line: from.start + 1,
    endLine: last.end + 1,
    lines: lines.slice(from.start, last.end).map((line) => (line.trim() === "" ? line : added + line)),
  };
  const piece = labelPiece(first, lines);
  const message = t`This example belongs to no rule, so it is not tested. Indent it under the rule on line ${rule.start + 1}.`;
  return [slipAt({ ...piece, start: marginOf(piece.source).length }, "unindented-example", message, [repair])];
}
