import { t } from "@vscode/l10n";
import { KanzakiError } from "../../system/error";
import type { Language } from "../languages/layout";
import { DEFAULT_TEXT, MAX_TEXT_LENGTH, type ScarKind, type ScarWords } from "../marker";
import { escapeOpeners, type CommentContext } from "./shared-comment";

/** What the user chose and typed. Without a text, "ask" and "reject" get their default one. */
export interface Wording {
  kind: ScarKind;
  text?: string;
  /** The id of the answered scar that this one reopens. */
  replyTo?: string;
}

export function withinLimit(text: string): string {
  if (text.length > MAX_TEXT_LENGTH) {
    throw new KanzakiError("too-large", t`The text is longer than ${MAX_TEXT_LENGTH} characters. Shorten it.`);
  }
  return text;
}

/** Puts the text on one line. Control characters go too, since some languages end a line at them. */
export function wordsOf({ kind, text = "" }: Wording): ScarWords {
  const plain = withinLimit(text).replace(/[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]+/gu, " ");
  const words = { kind, text: plain.trim() || DEFAULT_TEXT[kind] };
  if (words.text === "") {
    throw new KanzakiError("bad-input", t`The scar has no text. Say what the agent should do.`);
  }
  return words;
}

/** Each matches the first character of something that would end the comment, or open one inside it. */
const DELIMITERS: Record<string, RegExp> = {
  "*/": /\*(?=\/)|\/(?=\*)/g,
  "-->": /-(?=-!?>)|<(?=!--)/g,
  "#>": /#(?=>)/g,
  "-}": /-(?=\})|\{(?=-)/g,
  "*)": /\*(?=\))|\((?=\*)/g,
};

/** Adds a space inside anything that would have an effect in a comment, so that `?>` becomes `? >`. */
export function escapeForComment(
  { kind, text }: ScarWords,
  close: string,
  context: CommentContext,
  { hazards }: Language,
): ScarWords {
  const escaped = [Object.entries(DELIMITERS).find(([it]) => close.startsWith(it))?.[1], hazards].reduce(
    (result, it) => (it ? result.replace(it, "$& ") : result),
    text,
  );
  // These would join the next line to the comment.
  return { kind, text: escapeOpeners(escaped.trimEnd(), context).replace(/(\\|\?\?\/)$/, "$&.") };
}
