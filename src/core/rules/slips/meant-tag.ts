// Which tag someone meant by what they typed.
import { withAsciiSyntax } from "../markdown/ascii-syntax";
import { isTagName, tagNear } from "../parse/tag-names";

export const WARN_WORDS = "warn(?:ings?|s)?|nit|警告|注意|推奨|ワーニング";
export const ERROR_WORDS = "err(?:ors?)?|エラー|必須|重大";

const MILD = new RegExp(`^(?:${WARN_WORDS}|w|info|note|minor|low|optional|soft|should)$`);
const STRICT = new RegExp(`^(?:${ERROR_WORDS}|e|fatal|critical|block(?:er|ing)?|major|high|must|required)$`);
const FORBIDDING = /^(?:forbid(?:s|den)?|ban(?:ned)?|deny|disallow|prohibit(?:ed)?|regexp?|pattern|禁止)$/;

/** `/a/i` after a tag's name, with a colon or in any brackets. Or words in quotes or round brackets. */
const LOOSE_PATTERN =
  /^\s*[:=]?\s*(?:[([{<]\s*)?(?:`?\/(?<body>(?:\\.|[^\\])+?)\/(?<flags>[gimsu]*)`?|(?<quote>["'`])(?<quoted>.+?)\k<quote>|(?<=\()(?<bare>[^()\s]+)(?=\)))(?:\s*[)\]}>])?(?=[\s.,:。]|$|(?<=\))[^ -~])/du;
const LONGEST_PATTERN = 2000;

/** `word` has no sign before it. */
export function tagMeantBy(word: string): string | undefined {
  const plain = withAsciiSyntax(word).toLowerCase();
  if (MILD.test(plain) || STRICT.test(plain)) {
    return MILD.test(plain) ? "!warn" : "!error";
  }
  const exact = `@${plain}`;
  return FORBIDDING.test(plain) ? "@forbid" : isTagName(exact) ? exact : (tagNear(`!${plain}`) ?? tagNear(exact));
}

export function takesPattern(tag: string): boolean {
  return tag === "@forbid" || tag === "@when";
}

/** The pattern at the start of `text`, as a tag's bracket, and how much of `text` it takes. */
export function patternMeantBy(text: string): { bracket: string; length: number } | undefined {
  const match = LOOSE_PATTERN.exec(withAsciiSyntax(text.slice(0, LONGEST_PATTERN)));
  if (!match) {
    return undefined;
  }
  const { body, quoted, bare } = match.indices?.groups ?? {};
  // Full-width characters in the pattern itself are kept.
  const source = text.slice(...(body ?? quoted ?? bare ?? []));
  const bracket = `(/${body ? withEscapedSlashes(source) : asPlainText(source)}/${match.groups?.flags ?? ""})`;
  return { bracket, length: match[0].length };
}

export function withEscapedSlashes(pattern: string): string {
  return pattern.replace(/\\.|\//g, (part) => (part === "/" ? "\\/" : part));
}

export function asPlainText(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

/** Whether a sentence goes on with `rest`, as it does after the first word of "!important is not used". */
export function continuesSentence(rest: string): boolean {
  return /^\s*(?:\p{Ll}|[はをがのにでともや])/u.test(rest);
}
