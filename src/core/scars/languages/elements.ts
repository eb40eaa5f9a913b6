import type { TextRange } from "../../text/ranges";
import { nested, raw } from "./lexed";
import { FRONT_MATTER } from "./markdown";

export type Dialect = "html" | "vue" | "svelte" | "xml";

/** The range is that of its content. */
export interface Element extends TextRange {
  name: string;
  attributes: Record<string, string>;
  parent?: Element;
  /** It is, or is inside, an element whose content must stay exactly as it is. */
  isVerbatim: boolean;
  hasChildren: boolean;
  hasText: boolean;
}

/** Elements in which white space matters, or in which there are no comments. */
const VERBATIM = /^(pre|textarea|title|script|style|xmp|listing|plaintext|iframe|noembed|noframes|(\w+:)?text)$/;

const TEMPLATE_TAGS = [raw("{{", "}}"), raw("{%", "%}"), raw("{#", "#}"), raw("<%", "%>"), raw("<?", "?>")];
const EXPRESSIONS: Record<Dialect, RegExp[]> = {
  html: TEMPLATE_TAGS,
  vue: [raw("{{", "}}")],
  svelte: [nested("{", "}", "\"[^\"\\n]*\"|'[^'\\n]*'|`[^`]*`|[^]")],
  xml: [raw("{%", "%}"), raw("<?", "?>"), /<!DOCTYPE[^[>]*\[[^]*?\]\s*>/],
};

/**
 * Replaces template tags with underscores, since they would mislead the parser. Their line breaks go too, so no comment
 * is placed inside one.
 */
function mask(text: string, dialect: Dialect): string {
  const kept = /<!--[^]*?(?:-->|$)|<!\[CDATA\[[^]*?(?:\]\]>|$)|<(script|style)\b[^]*?(?:<\/\1|$)/;
  const pattern = new RegExp(`${kept.source}|(${EXPRESSIONS[dialect].map(({ source }) => source).join("|")})`, "gi");
  const blank = (part: string) => "_".repeat(part.length);
  return text
    .replace(FRONT_MATTER, (matter) => `${blank(matter.slice(1))}\n`)
    .replace(pattern, (match, _, expression) => (expression === undefined ? match : blank(match)));
}

/** `gaps` has the start of each line that an HTML comment may go before. */
export async function readElements(text: string, dialect: Dialect) {
  const { Parser } = await import("htmlparser2");
  const masked = mask(text, dialect);
  const elements: Element[] = [];
  const comments: TextRange[] = [];
  const lineStarts: { start: number; parent?: Element }[] = FRONT_MATTER.test(text) ? [] : [{ start: 0 }];
  let parent: Element | undefined;
  let inCdata = false;

  const parser: InstanceType<typeof Parser> = new Parser(
    {
      onopentag(name, attributes) {
        if (parent) {
          parent.hasChildren = true;
        }
        const start = parser.endIndex + 1;
        const isVerbatim = parent?.isVerbatim === true || startsVerbatim({ name, attributes, parent }, dialect);
        parent = { name, attributes, parent, isVerbatim, start, end: text.length, hasChildren: false, hasText: false };
        elements.push(parent);
      },
      onclosetag() {
        if (parent) {
          parent.end = Math.max(parent.start, parser.startIndex);
        }
        parent = parent?.parent;
      },
      ontext(content) {
        if (parent) {
          parent.hasText ||= inCdata || /\S/.test(content);
        }
        for (const { index } of inCdata ? [] : content.matchAll(/\n/g)) {
          lineStarts.push({ start: parser.endIndex + 1 - content.length + index + 1, parent });
        }
      },
      oncdatastart: () => (inCdata = true),
      oncdataend: () => (inCdata = false),
      oncomment: () => comments.push({ start: parser.startIndex, end: parser.endIndex + 1 }),
    },
    {
      xmlMode: dialect === "xml",
      decodeEntities: false,
      recognizeSelfClosing: dialect !== "html",
      lowerCaseTags: dialect === "html",
    },
  );
  parser.end(masked);

  const gaps = lineStarts.filter((it) => takesComments(it.parent, dialect));
  return { elements, comments, gaps: gaps.map(({ start }) => ({ start, end: start + 1 })) };
}

function takesComments(parent: Element | undefined, dialect: Dialect): boolean {
  if (!parent || parent.isVerbatim) {
    return !parent;
  }
  // In XML, white space is data wherever there is text. In Vue, a comment beside the root makes a second root.
  return dialect === "xml" ? parent.hasChildren && !parent.hasText : dialect !== "vue" || parent.parent !== undefined;
}

function startsVerbatim(
  { name, attributes, parent }: Pick<Element, "name" | "attributes" | "parent">,
  dialect: Dialect,
) {
  const isForeignBlock = dialect === "vue" && !parent && (name !== "template" || "lang" in attributes);
  const styling = [attributes["xml:space"], attributes.style, attributes.class].join(" ");
  return VERBATIM.test(name) || isForeignBlock || /\bpreserve|white-?space[:-]\s*(pre|break)/.test(styling);
}
