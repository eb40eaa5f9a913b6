// The names that a changed file uses, and those that it changes for others.
import { grammarOf } from "../../syntax/outline";
import { declaredName } from "../../syntax/shape";
import { isSourcePath } from "../../system/source-paths";
import type { DiffLine } from "../../text/compare-lines";
import { declarationsAround, isWithin, signatureOf, type SourceFile } from "./source-file";

export interface UsedName {
  name: string;
  /** The first line that uses it. */
  line: number;
  /** What stands before its dot, if it is a member. */
  owner?: string;
  /** The higher, the more its definition tells. */
  weight: number;
}

export interface ChangedName {
  name: string;
  /** From the one that is most likely to break its users. */
  change: "removed" | "signature" | "body";
}

/** A number that was replaced, with the words that say what it is. */
export interface OldValue {
  name: string;
  numbers: string[];
  words: string[];
}

const KEYWORDS = new Set(
  `abstract and any as assert async await bool boolean break byte case catch char class const constructor continue def
  default defer del do double elif else end enum err error except export extends false final finally float fn for from
  func function go if impl implements import in init instanceof int interface is lambda len let long loop main match mod
  mut new nil none not null number of or override package pass private protected pub public raise range readonly require
  return self static str string struct super switch this throw throws trait true try type typeof undefined unknown unless
  use using var void when where while with yield`.split(/\s+/),
);

export function wordsIn(text: string): string[] {
  return text.match(/[A-Za-z_$][\w$]*/g) ?? [];
}

export function hyphenatedWordsIn(text: string): string[] {
  return text.match(/\b\w+(-\w+)+/g) ?? [];
}

/** "taskId", "TASK_ID" and "task-id" all give "task" and "id". */
export function partsOf(name: string): string[] {
  return name.match(/[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*/g)?.map((part) => part.toLowerCase()) ?? [];
}

/** A name of several words is seldom used for two things. */
export function isDistinctive(name: string): boolean {
  return name.length >= 6 && partsOf(name).length > 1;
}

const isName = (word: string) => word.length > 1 && word.length < 80 && !KEYWORDS.has(word.toLowerCase());

/** A line without its comment and its plain strings. */
function codeOf(text: string): string {
  return text.slice(0, 1000).replace(/"(?:\\.|[^"\\{])*"|'(?:\\.|[^'\\{])*'|\/\/.*|^\s*(#\s|\*(?!.*[@=])).*/g, " ");
}

/** The weightiest first. */
export function usedNames(file: SourceFile, changed: DiffLine[]): UsedName[] {
  const names = new Map<string, UsedName>();
  const isCode =
    grammarOf(file.path) !== undefined || (isSourcePath(file.path) && !/\.(mdx?|rst|s?css)$/.test(file.path));
  for (const { kind, number, text } of isCode ? changed : []) {
    const isImport = file.imports.some((it) => kind === "added" && isWithin(it, number));
    let previous = "";
    for (const [, dot, name = "", call] of codeOf(text).matchAll(/((?<!\.)\.|->|::)?([A-Za-z_$][\w$]*)(\s*[(<])?/g)) {
      const owner = dot ? previous : undefined;
      const weight = (call ? 3 : /^[A-Z]/.test(name) ? 2 : 1) / (kind === "removed" || isImport ? 2 : 1);
      const key = [owner, name].join(".");
      if (isName(name) && weight > (names.get(key)?.weight ?? 0)) {
        names.set(key, { name, owner, weight, line: number });
      }
      previous = name;
    }
  }
  return [...names.values()].sort((a, b) => b.weight - a.weight);
}

/** The likeliest to break their users first. */
export function changedNames(file: SourceFile, changed: DiffLine[]): ChangedName[] {
  const added = new Set(changed.filter(({ kind }) => kind === "added").map(({ number }) => number));
  const removed = changed.filter(({ kind }) => kind === "removed");
  const oldWords = new Set(removed.flatMap(({ text }) => wordsIn(text)));
  const names = new Map<string, ChangedName["change"]>();

  // A key of a data file is used by its string, which the removed lines are searched for below.
  for (const { kind, number } of /\.json$/.test(file.path) ? [] : changed) {
    const around = declarationsAround(file, number).filter(
      (it) => !it.isLocal && it.kind !== "section" && (kind === "added" || it.line < number) && it.line <= number,
    );
    // A new declaration has no users but those in the change. It still changes the type that it is in.
    const existing = around.filter(({ name, line }) => isName(name) && (!added.has(line) || oldWords.has(name)));
    const innermost = existing.at(-1);
    if (innermost && names.get(innermost.name) !== "signature") {
      const isSignature = innermost.kind !== "function" || isWithin(signatureOf(file, innermost), number);
      names.set(innermost.name, isSignature && innermost.kind !== "type" ? "signature" : "body");
    }
    // Code may read a table whole, or by a computed key, and so never name the entry that changed.
    const table = existing.find(({ kind }) => kind === "value");
    if (table && !names.has(table.name)) {
      names.set(table.name, "body");
    }
  }

  const remaining = new Set(file.lines.flatMap((text) => [...wordsIn(text), ...hyphenatedWordsIn(text)]));
  const declared = new Set(file.declarations.map(({ name }) => name));
  const imported = new Set(
    removed.filter(({ text }) => /^\s*(import|from|use) |require\(/.test(text)).flatMap(({ text }) => wordsIn(text)),
  );
  for (const { number, text } of removed) {
    const isInFunction =
      grammarOf(file.path) &&
      declarationsAround(file, number).some((it) => it.kind === "function" && it.line < number && !added.has(it.line));
    const name = declaredName(text) ?? "";
    if (isName(name) && !declared.has(name) && (isInFunction ? !remaining.has(name) && isDistinctive(name) : true)) {
      names.set(name, "removed");
    }
    // Other files know a variable of the environment, an event or a key only by its string.
    for (const word of text.match(/(?<=["'`])[\w$-]+(?=["'`])|\b[A-Z]+_[A-Z_]+\b/g) ?? []) {
      if (isDistinctive(word) && !imported.has(word) && !remaining.has(word)) {
        names.set(word, "removed");
      }
    }
  }
  const ranks = { removed: 0, signature: 1, body: 2 };
  const all = [...names].map(([name, change]) => ({ name, change }));
  return all.sort((a, b) => ranks[a.change] - ranks[b.change]);
}

/** A schema or a doc may write `taskId` as `task_id`. */
export function spellingsOf(name: string): string[] {
  const parts = partsOf(name);
  const pascal = parts.map((part) => part.charAt(0).toUpperCase() + part.slice(1)).join("");
  const camel = pascal.charAt(0).toLowerCase() + pascal.slice(1);
  const others = [camel, pascal, parts.join("_"), parts.join("_").toUpperCase(), parts.join("-")];
  return [...new Set([name, ...(isDistinctive(name) ? others : [])])];
}

/** Docs repeat a setting's value without its name: `TIMEOUT_MS = 30000` is "the 30-second timeout". */
export function oldValues(changed: DiffLine[]): OldValue[] {
  const NUMBER = /(?<![\w.])\d[\d_]*/g;
  const skeleton = (text: string) => text.replace(NUMBER, "0").trim();
  const added = new Map(changed.filter(({ kind }) => kind === "added").map(({ text }) => [skeleton(text), text]));

  return changed.flatMap(({ kind, text }) => {
    const replacement = kind === "removed" && text.length < 300 ? added.get(skeleton(text)) : undefined;
    const kept = new Set(replacement?.match(NUMBER));
    const gone = replacement
      ? (text.match(NUMBER) ?? []).filter((it) => !kept.has(it)).map((it) => it.replaceAll("_", ""))
      : [];
    const names = wordsIn(text).filter(isName);
    const words = [...new Set(names.flatMap(partsOf))].filter(
      (word) => word.length >= 5 && !/^(default|version|const)/.test(word),
    );
    const numbers = [...new Set(gone.flatMap((it) => [it, it.replace(/(?<=.)000$/, "")]))];
    return numbers.length > 0 && words.length > 0 ? { name: names[0] ?? "", numbers, words } : [];
  });
}
