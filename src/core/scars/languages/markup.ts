import { rangeAt, type TextRange } from "../../text/ranges";
import { readElements, type Dialect, type Element } from "./elements";
import { css, javascript, tsx, typescript } from "./grammars";
import { ANGLES, anyOf, TEMPLATE_TAGS, type Language, type CommentLayout } from "./layout";
import { scss } from "./lexicons";

const SCRIPTS: Record<string, Language> = {
  "": javascript,
  js: javascript,
  jsx: javascript,
  module: javascript,
  "text/javascript": javascript,
  "application/javascript": javascript,
  ts: typescript,
  typescript,
  tsx,
};
const STYLES: Record<string, Language> = { "": css, "text/css": css, postcss: scss, scss, less: scss };

function embeddedIn({ name, attributes }: Element): Language | undefined {
  const languages = name === "script" ? SCRIPTS : name === "style" ? STYLES : {};
  const kind = (attributes.lang ?? attributes.type ?? "").toLowerCase();
  return Object.hasOwn(languages, kind) ? languages[kind] : undefined;
}

function markup(dialect: Dialect, hazards: RegExp): Language {
  return {
    hazards,
    async read(text) {
      const { gaps, comments, elements } = await readElements(text, dialect);
      const parts: (TextRange & { layout: CommentLayout })[] = [];
      for (const element of dialect === "xml" ? [] : elements) {
        const { start, end } = element;
        const layout = await embeddedIn(element)?.read(text.slice(start, end));
        // A comment may also go right above the closing tag.
        parts.push(...(layout ? [{ start, end: end + 1, layout }] : []));
      }

      return {
        styleAt(offset) {
          const part = rangeAt(parts, offset);
          if (part && offset > part.start) {
            // A template's tag can make any part of a script a string.
            const isTemplate = dialect === "html" && /\{%|<[%?]/.test(text.slice(part.start, offset));
            return isTemplate ? undefined : part.layout.styleAt(offset - part.start);
          }
          return rangeAt(gaps, offset) ? ANGLES : undefined;
        },
        commentAt(offset) {
          const part = rangeAt(parts, offset);
          const inner = part?.layout.commentAt(offset - part.start);
          return part && inner
            ? { start: part.start + inner.start, end: part.start + inner.end }
            : rangeAt(comments, offset);
        },
      };
    },
  };
}

const WEB_HAZARDS = anyOf(TEMPLATE_TAGS, /<(?=\/?(?:script|style)|!--)|[#@](?=\{)/, typescript.hazards as RegExp);

export const html = markup("html", WEB_HAZARDS);
export const vue = markup("vue", WEB_HAZARDS);
export const svelte = markup("svelte", WEB_HAZARDS);
export const xml = markup("xml", anyOf(TEMPLATE_TAGS, /-(?=-)/));
