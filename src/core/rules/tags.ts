import { t } from "@vscode/l10n";
import { messageOf } from "../system/error";
import { withAsciiSyntax } from "./markdown/ascii-syntax";
import { findBrackets, readGlobs } from "./parse/glob-list";
import type { LineRecorder } from "./parse/locations";
import { isTagName, tagNear, TAGS, type TagName } from "./parse/tag-names";
import { checkedPattern, type Pattern } from "./pattern";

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
  hunt?: "bugs";
  intent?: "intent";
}

/** One tag, and the offset after it. A tag that was reported as a problem has no `tags`. */
interface ParsedTag {
  tags?: Tags;
  end: number;
}

interface TagSource {
  source: string;
  ascii: string;
  record: LineRecorder;
}

const TAG_WORD = /^(![a-z]+|@[a-z]+(?![\w./-]))/i;
const PATTERN_LITERAL = /^\s*[(（]\s*`?\/((?:\\.|\[(?:\\.|[^\]\\])*\]|[^\\/[])+)\/([a-z]*)`?\s*[)）]/;

/** Adds to `tags` those that stand side by side from offset `start`. Returns the offset of the text after them. */
export function parseTags(source: string, start: number, record: LineRecorder, tags: Tags): number {
  const ascii = withAsciiSyntax(source);

  for (let offset = start; ;) {
    offset = ascii.length - ascii.slice(offset).trimStart().length;
    const parsed = parseTag({ source, ascii, record }, offset);
    if (!parsed) {
      return offset;
    }
    if (parsed.tags && contradicts(parsed.tags, tags)) {
      const message = t`The rule already has a tag of this kind. Keep only one of them.`;
      record.problem("conflicting-tags", offset, parsed.end, message);
    }
    Object.assign(tags, parsed.tags);
    // As in "!warn: text" and "!warn, @state text".
    offset = parsed.end + (/^[:,]/.test(ascii.slice(parsed.end)) ? 1 : 0);
  }
}

function contradicts(added: Tags, earlier: Tags): boolean {
  const { forbid, hunt, intent } = { ...earlier, ...added };
  return (
    Boolean(forbid && (hunt ?? intent)) ||
    (Object.keys(added) as (keyof Tags)[]).some((key) => key in earlier && earlier[key] !== added[key])
  );
}

function parseTag(line: TagSource, start: number): ParsedTag | undefined {
  const written = TAG_WORD.exec(line.ascii.slice(start))?.[0] ?? "";
  const name = written.toLowerCase();
  const end = start + name.length;
  const rest = line.ascii.slice(end);

  // @State and @When are keywords of SwiftUI and Cucumber. A rule may be about them, so they are not read as tags.
  if (!isTagName(name) || /^@[A-Z][a-z]/.test(written)) {
    return reportUnknown(line, written, start) ? { end } : undefined;
  }
  line.record.tag(name, start, end);
  if (name === "@forbid" || name === "@when") {
    return parsePattern(line, name, start);
  }
  if (name === "@state" && /^(\(|\s+\([^\s)]*[*./])/.test(rest)) {
    return parseReferences(line, start);
  }
  return { tags: { [TAGS[name].sets]: name.slice(1) }, end };
}

/** Reports a mistyped tag. Returns false for a word that is the rule's own text, as in "@param tags are documented". */
function reportUnknown({ ascii, record }: TagSource, written: string, start: number): boolean {
  const end = start + written.length;
  if (written.startsWith("!")) {
    record.problem("unknown-severity", start, end, t`${written} is not a severity. Use !error or !warn.`);
    return true;
  }
  const meant = written && (tagNear(written) ?? (ascii.startsWith("(/", end) ? "@forbid" : undefined));
  if (meant) {
    const message = t`${written} is not a tag. Write ${meant}, or put it in backticks if it is the rule's own text.`;
    record.problem("unknown-tag", start, end, message);
  }
  return Boolean(meant);
}

function parseReferences({ source, ascii, record }: TagSource, start: number): ParsedTag {
  const open = ascii.indexOf("(", start);
  const [pair] = findBrackets(ascii, open).pairs;
  if (!pair) {
    record.problem("unclosed-state", start, open + 1, t`@state( is never closed. Add ) after its last glob.`);
    return { end: source.length };
  }

  const end = pair.close + 1;
  const references = readGlobs(source, pair, record);
  if (references.length === 0) {
    const message = t`@state() names no files. Put globs in the bracket, or write @state alone.`;
    record.problem("empty-state", start, end, message);
    return { end };
  }
  return { tags: { scope: "state", references }, end };
}

function parsePattern({ source, ascii, record }: TagSource, name: TagName, start: number): ParsedTag {
  const open = start + name.length;
  // Full-width characters in a pattern are kept, unless its slashes are full-width too.
  const [literal, body, flags = ""] =
    PATTERN_LITERAL.exec(source.slice(open)) ?? PATTERN_LITERAL.exec(ascii.slice(open)) ?? [];
  if (literal === undefined || body === undefined) {
    const attempt = /^\((.*?\/[a-z]*\)(?=\s|$)|.*?\)(?=\s|$)|\S*)/.exec(ascii.slice(open))?.[0] ?? "";
    const message = t`${name} needs a pattern. Write it as ${name}(/pattern/flags), with a backslash before each / inside.`;
    record.problem("invalid-pattern", start, open + attempt.length, message);
    return { end: source.length };
  }

  const end = open + literal.length;
  try {
    return { tags: { [TAGS[name].sets]: checkedPattern(body, flags) }, end };
  } catch (error) {
    record.problem("invalid-pattern", start, end, messageOf(error));
    return { end };
  }
}
