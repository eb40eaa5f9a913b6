// Text from a model, a file or a comment, made safe for the Markdown of GitHub, GitLab and Gitea.
// A backslash does not stop a mention or a reference there. A code span does, so every doubtful word goes in one.
import { oneLine, printable } from "../text/printable";

/** A run of ASCII with no space, or a `code span`. All the syntax of the three forges is ASCII. */
const WORD = /(?:`[^`]+`|[!-~])+/g;
/** Such as `word`, `(isn't`, `src/app.ts,` or a lone `-`. */
const ORDINARY = /^(?:[("']{0,2}[a-z\d]+(?:[-'./,][a-z\d]+)*)?[("')]{0,2}[.,;:?!]?["')]?$|^-$/i;
/** These look ordinary, but become links: `www.a.com`, `GH-12`, and a commit's id. */
const LINKED = /www\.|[a-z\d]-\d|[\da-f]{7}/i;
const CODE_SPAN = /^(\(?)`([^`]+)`((?:'s)?\)?[.,;:?!]?)$/;

/**
 * One line that renders as the same words, with their code spans. No mention, reference, link, image, HTML,
 * slash command, fence or hidden marker in it takes effect. It may stand anywhere but in a table or in HTML.
 */
export function inert(text: string): string {
  return printable(oneLine(text))
    .replace(WORD, inertWord)
    .replace(/^(\d+(?=[.)](?:\s|$))|(?=[-:]))/, "$1\\");
}

function inertWord(word: string): string {
  if (ORDINARY.test(word) && !LINKED.test(word)) {
    return word;
  }
  const [, before = "", inside, after = ""] = CODE_SPAN.exec(word) ?? /^()(.+?)([.,;:?!]?)$/.exec(word) ?? [];
  return `${before}${code(inside ?? word)}${after}`;
}

/** All of the text as one code span. */
export function code(text: string): string {
  // Hidden markers and a CI runner's commands are looked for in the raw text, where a code span is no shield.
  return codeSpan(text.replaceAll("<!--", "<\\!--").replace(/##(?=(vso)?\[)/g, "#\\#"));
}

/** As `code`, for a file that no forge or runner reads. */
export function codeSpan(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = "`".repeat(longestRun + 1);
  const padding = longestRun > 0 ? " " : "";
  return `${fence}${padding}${printable(text) || " "}${padding}${fence}`;
}
