import { t } from "@vscode/l10n";
import { withAsciiSyntax } from "../markdown/ascii-syntax";
import { isTooComplex } from "../glob-matcher";
import { hasWildcard } from "../globs";
import type { LineRecorder } from "./locations";

/** A quoted name, a set in braces, closed or not, or any other character but a comma. */
const ITEM = /(?=[^,\s])(?:`[^`]*`|"[^"]*"|\{(?:[^{}]|\{[^{}]*\})*\}|\{[\w,]*|[^,])+/g;
const WORD = /(?:\{[^{}]*\}|\([^()]*\)|[^\s;|・])+/g;
const QUOTED = /^(!?)([`"'])(.*)\2$/;

/** The offsets of each pair of outermost brackets, up to the first bracket with no partner. */
export function findBrackets(ascii: string, from: number) {
  const pairs: { open: number; close: number }[] = [];
  const opened: number[] = [];
  for (const { 0: mark, index } of ascii.slice(from).matchAll(/`[^`]*`|[()]/g)) {
    if (mark === "(") {
      opened.push(from + index);
    } else if (mark === ")") {
      const open = opened.pop();
      if (open === undefined) {
        return { pairs, unmatched: from + index };
      }
      if (opened.length === 0) {
        pairs.push({ open, close: from + index });
      }
    }
  }
  return { pairs, unmatched: opened[0] };
}

/** The globs in a bracket. Commas separate them, and so do spaces when every word has a wildcard. */
export function splitGlobs(list: string): { glob: string; start: number; end: number }[] {
  return [...withAsciiSyntax(list).matchAll(ITEM)]
    .flatMap(({ 0: item, index }) => {
      const words = [...item.matchAll(WORD)].map((word) => ({ text: word[0], start: index + word.index }));
      const isSeveral = words.length > 1 && words.every(({ text }) => hasWildcard(withStars(text)));
      return isSeveral ? words : { text: item.trimEnd(), start: index };
    })
    .map(({ text, start }) => {
      const written = list.slice(start, start + text.length);
      const sign = QUOTED.exec(text)?.[1];
      const glob = sign === undefined ? withStars(written) : sign + written.slice(sign.length + 1, -1);
      return { glob: glob.replace(/(?<=[,、，])\s+/g, ""), start, end: start + text.length };
    })
    .filter(({ glob }) => glob !== "");
}

/** Reads the globs between two brackets of a line. */
export function readGlobs(source: string, { open, close }: { open: number; close: number }, record: LineRecorder) {
  const list = source.slice(open + 1, close);
  return splitGlobs(list).map(({ glob, start, end }) => {
    const fault = faultOf(withAsciiSyntax(glob), QUOTED.test(withAsciiSyntax(list.slice(start, end))));
    if (fault) {
      record.problem("invalid-glob", open + 1 + start, open + 1 + end, fault);
    } else {
      record.glob(glob, open + 1 + start, open + 1 + end);
    }
    return glob;
  });
}

/** Why a glob is surely a mistake. It would match nothing, so its rules would never be checked. */
function faultOf(glob: string, isQuoted: boolean): string | undefined {
  if (isTooComplex(glob)) {
    return t`This glob is too long or too complex. Write several simple ones, with ! before those to leave out.`;
  }
  if (isQuoted || !glob.includes("*")) {
    return undefined;
  }
  if (glob.split("{").length > glob.split("}").length) {
    return t`The brace in this glob is never closed. Write it as *.{js,ts}.`;
  }
  return glob.split("/").some((name) => name.includes("*") && /\s/.test(name))
    ? t`This may be one glob or several words. Put commas between globs, and backticks around a name with a space.`
    : undefined;
}

/** A Markdown formatter takes stars for emphasis: it escapes them, or turns them into underscores. */
function withStars(glob: string): string {
  const starred = glob.replace(/(?<=^|[!/.]|\\\*|^[a-z]+\\?_)_(?=$|[./])/g, "*");
  const hasEscapes = starred.includes("/") || /^!?\\/.test(starred);
  return hasEscapes ? starred.replace(/\\(?=[*_[\]!])/g, "") : starred;
}
