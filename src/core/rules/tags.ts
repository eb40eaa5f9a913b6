import { t } from "@vscode/l10n";
import { messageOf } from "../system/error";
import { fold } from "./fold";
import { splitGlobs } from "./globs";
import { compilePattern, type Pattern } from "./pattern";
import type { Report } from "./problem";

export type Severity = "error" | "warn";
/** Whether a rule can be judged on one file alone, or needs the whole change. */
export type Reach = "file" | "change";

export interface Tags {
  severity?: Severity;
  scope?: "diff" | "state";
  reach?: Reach;
  /** The globs of `@state(...)`. */
  references?: string[];
  forbid?: Pattern;
  when?: Pattern;
}

/** One tag, and the offset after it. A tag that was reported as a problem has no `tags`. */
interface Parsed {
  tags?: Tags;
  end: number;
}

const KEYWORDS: Record<string, Tags> = {
  "!error": { severity: "error" },
  "!warn": { severity: "warn" },
  "@diff": { scope: "diff" },
  "@state": { scope: "state" },
  "@file": { reach: "file" },
  "@change": { reach: "change" },
};
const TAG_NAME = /^(![a-z]+|@[a-z]+(?![\w./-]))/i;
const PATTERN_TAG = /\s@(forbid|when)\(\//i;
const PATTERN_LITERAL = /^[(（]\s*\/((?:\\.|\[(?:\\.|[^\]\\])*\]|[^\\/[])+)\/([a-z]*)\s*[)）]/;

/** Splits what follows a checkbox, from offset `start`, into its tags and its text. */
export function parseTags(source: string, start: number, report: Report): { tags: Tags; text: string; sound: boolean } {
  const folded = fold(source);
  const tags: Tags = {};
  let sound = true;

  /** Reads the tags that stand side by side at `offset`, and returns where they end. */
  function readRun(offset: number): number {
    for (;;) {
      offset += /^\s*/.exec(folded.slice(offset))?.[0].length ?? 0;
      const parsed = parseTag(source, folded, offset, report);
      if (!parsed) {
        return offset;
      }
      if (parsed.tags && contradicts(parsed.tags, tags)) {
        report("conflicting-tags", offset, parsed.end, t`This tag contradicts an earlier one. Keep only one of them.`);
      }
      sound &&= parsed.tags !== undefined;
      Object.assign(tags, parsed.tags);
      offset = parsed.end;
    }
  }

  const textStart = readRun(start);
  // A pattern cannot be mistaken for prose, so it may follow the text too.
  const patternAt = folded.slice(textStart).search(PATTERN_TAG);
  const text =
    patternAt < 0
      ? source.slice(textStart)
      : `${source.slice(textStart, textStart + patternAt)} ${source.slice(readRun(textStart + patternAt))}`;
  return { tags, text: text.replace(/<!--.*?-->/g, "").trim(), sound };
}

function contradicts(added: Tags, earlier: Tags): boolean {
  return (Object.keys(added) as (keyof Tags)[]).some((key) => key in earlier && earlier[key] !== added[key]);
}

function parseTag(source: string, folded: string, start: number, report: Report): Parsed | undefined {
  const written = TAG_NAME.exec(folded.slice(start))?.[0];
  if (!written) {
    return undefined;
  }
  const name = written.toLowerCase();
  const end = start + name.length;
  const rest = folded.slice(end);

  if (name === "@forbid" || name === "@when") {
    return parsePatternTag(name === "@forbid" ? "forbid" : "when", source, start, end, report);
  }
  if (name === "@state" && /^(\(|\s+\([^\s)]*[*./])/.test(rest)) {
    return parseReferences(source, folded, start, report);
  }
  if (KEYWORDS[name]) {
    return { tags: KEYWORDS[name], end: end + (/^:(?=\s)/.test(rest) ? 1 : 0) };
  }
  if (name.startsWith("!")) {
    report("unknown-severity", start, end, t`${written} is not a severity. Use !error or !warn.`);
    return { end };
  }
  // Any other word after @ is the rule's own text, as in "@param tags are documented".
  if (rest.startsWith("(/")) {
    report("unknown-tag", start, end, t`${written} is not a tag. Use @forbid or @when.`);
    return { end };
  }
  return undefined;
}

function parseReferences(source: string, folded: string, start: number, report: Report): Parsed {
  const open = folded.indexOf("(", start);
  let depth = 0;
  for (const { 0: character, index } of folded.slice(open).matchAll(/[()]/g)) {
    depth += character === "(" ? 1 : -1;
    if (depth > 0) {
      continue;
    }
    const end = open + index + 1;
    const references = splitGlobs(source.slice(open + 1, end - 1));
    if (references.length === 0) {
      report("empty-state", start, end, t`@state() names no files. Put globs in the bracket, or write @state alone.`);
      return { end };
    }
    return { tags: { scope: "state", references }, end };
  }
  report("unclosed-state", start, open + 1, t`@state( is never closed. Add ) after its last glob.`);
  return { end: source.length };
}

function parsePatternTag(key: "forbid" | "when", source: string, start: number, open: number, report: Report): Parsed {
  // Full-width characters in a pattern are meant, unless its own slashes are full-width too.
  const rest = source.slice(open);
  const [literal, body, flags = ""] = PATTERN_LITERAL.exec(rest) ?? PATTERN_LITERAL.exec(fold(rest)) ?? [];
  if (literal === undefined || body === undefined) {
    const message = t`@${key} needs a pattern. Write it as @${key}(/pattern/flags), with a backslash before each / inside.`;
    report("invalid-pattern", start, open, message);
    return { end: source.length };
  }

  const end = open + literal.length;
  try {
    return { tags: { [key]: compilePattern(body, flags) }, end };
  } catch (error) {
    const message = t`The pattern is not valid (${messageOf(error)}). Use RE2 syntax, which has no lookaround or backreferences.`;
    report("invalid-pattern", start, end, message);
    return { end };
  }
}
