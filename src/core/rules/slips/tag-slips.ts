// What was meant as a tag, but is read as the rule's own words.
import { t } from "@vscode/l10n";
import { withAsciiSyntax } from "../markdown/ascii-syntax";
import type { Block } from "../markdown/blocks";
import { emptyLocations } from "../parse/locations";
import { parseRuleText } from "../parse/rule-text";
import { ERROR_WORDS, patternMeantBy, tagMeantBy, takesPattern, WARN_WORDS } from "./meant-tag";
import { replacing, slipAt, type Piece, type Slip } from "./slip";

/** What was typed, and the tag that it stands for. */
interface Guess {
  typed: string;
  tag: string;
  /** Where it is in the rule's words. */
  at: number;
}

const SEVERITY = `(?:${WARN_WORDS}|${ERROR_WORDS})`;
/** `!警告`, `@warn`, `[warn]`, `**!warn**` */
const MARKED_SEVERITY = String.raw`(?:[!@]{1,2} ?${SEVERITY}(?![\w./-])|(?:[[(<【]|\*\*)!?${SEVERITY}:?(?:[\])>】]|\*\*))`;
const LEADING = new RegExp(String.raw`^(?:${MARKED_SEVERITY}:?|${SEVERITY} ?[:!](?!:))`, "iu");
const TRAILING = new RegExp(String.raw`(?<![!-~])(?:${MARKED_SEVERITY}|[!@][a-z]+)(?=(?: [!@][a-z]+)*[.。]?$)`, "iu");
const PATTERN_NAME = /(?<![!-~])([!@]?)([a-z]+|禁止)(?=\s?[:=([{<"'`/])/giu;

const CODE_SPAN = /`[^`]*`/g;
/** A rule is a sentence or two. Each slip in a longer text would read all of it again. */
const MOST_GUESSES = 5;
const LONGEST_ENDING = 60;

/** `item` is a rule's first paragraph. */
export function findTagSlips(item: Block, lines: string[]): Slip[] {
  const own = lines.slice(item.start, item.end);
  const now = read(own);
  const words = [now.text, ...now.detail].join("\n");

  return guessesIn(words, now.text.length).flatMap((guess) => {
    const piece = locate(guess, words, own);
    if (!piece || !now.isValid) {
      return [];
    }
    const rest = piece.source.slice(piece.end);
    const [before, after] = [/\S$/.test(piece.source.slice(0, piece.start)), /^[^\s.。]/.test(rest)];
    const spaced = `${before ? " " : ""}${guess.tag}${after ? " " : ""}`;
    const then = read(own.with(piece.line - 1, replacing(piece, "", spaced).lines.join("")));
    // The right spelling may be no tag there either, as in "Inputs use @change".
    if (then.tagCount <= now.tagCount || then.hasConflict) {
      return [];
    }

    const placed = { ...piece, line: item.start + piece.line };
    const { typed, tag } = guess;
    const repairs = [replacing(placed, t`Change to ${tag}`, spaced)];
    if (!typed.includes("`")) {
      repairs.push(replacing(placed, t`Keep ${typed} as the rule's own text`, `\`${typed}\``));
    }
    const message = t`${typed} is read as the rule's own text, and does nothing. Write ${tag}, or put it in backticks.`;
    return slipAt(placed, "unread-tag", message, repairs);
  });
}

function read(lines: string[]) {
  const locations = emptyLocations();
  const parsed = parseRuleText(lines, { start: 0, end: lines.length }, locations);
  const hasConflict = locations.problems.some(({ code }) => code === "conflicting-tags");
  return { ...parsed, tagCount: locations.tags.length, hasConflict };
}

/** `words` has no real tag left in it. The rule's own sentence ends at `textEnd`. */
function guessesIn(words: string, textEnd: number): Guess[] {
  const ascii = withAsciiSyntax(words).replace(CODE_SPAN, (span) => "`".repeat(span.length));
  const endingAt = Math.max(0, textEnd - LONGEST_ENDING);
  const wordAt = (match: RegExpExecArray | null, offset: number): Guess[] => {
    const tag = match && tagMeantBy(match[0].replace(/[^\p{L}]/gu, ""));
    const at = offset + (match?.index ?? 0);
    return tag && !takesPattern(tag) ? [{ typed: words.slice(at, at + match[0].length), tag, at }] : [];
  };
  const leading = wordAt(LEADING.exec(ascii), 0);
  const trailing = wordAt(TRAILING.exec(ascii.slice(endingAt, textEnd)), endingAt).filter(({ at }) => at > 0);
  return [...leading, ...patternsIn(words, ascii), ...trailing];
}

function patternsIn(words: string, ascii: string): Guess[] {
  const named = [...ascii.matchAll(PATTERN_NAME)].flatMap(({ 0: typed, 1: sign, 2: word = "", index: at }) => {
    const end = at + typed.length;
    // Without its sign it is an ordinary word, unless it is plainly called, as in "forbid(/a/)".
    const isTag = sign !== "" || /^(?:forbid(?:den)?(?:\(|: ?)|when\()\//i.test(ascii.slice(at, end + 3));
    const name = isTag && !/^[A-Z][a-z]/.test(sign ? word : "") && tagMeantBy(word);
    return name && takesPattern(name) ? { name, at, end } : [];
  });
  return named.slice(0, MOST_GUESSES).flatMap(({ name, at, end }) => {
    const pattern = patternMeantBy(words.slice(end).split("\n", 1).join(""));
    return pattern ? { typed: words.slice(at, end + pattern.length), tag: name + pattern.bracket, at } : [];
  });
}

/** Where the typed text stands in the rule's lines. It may stand there more than once. */
function locate({ typed, at }: Guess, words: string, lines: string[]): Piece | undefined {
  const earlier = words.slice(0, at).split(typed).length - 1;
  const pieces = lines.flatMap((source, index) => {
    let end = 0;
    return source
      .split(typed)
      .slice(0, -1)
      .map((before) => ({
        line: index + 1,
        source,
        start: end + before.length,
        end: (end += before.length + typed.length),
      }));
  });
  return pieces[earlier];
}
