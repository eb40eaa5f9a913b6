import type { Token } from "marked";
import { LineIndex } from "../../text/lines";
import { rangeAt, type TextRange } from "../../text/ranges";
import { ANGLES, TEMPLATE_TAGS, type Language } from "./layout";

export const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\r?\n(?:[^]*?\n)??(?:\1|\.\.\.)[ \t]*(?:\r?\n|$)/;

/** Blocks that site generators add to Markdown, and that a blank line does not end. */
const EXTENSIONS =
  /^\$\$[^]*?\$\$|^\{%-?\s*(highlight|raw|capture)\b[^]*?\{%-?\s*end\1|^\{\{[<%]\s*(\w+)[^]*?\{\{[<%]\s*\/\2/gm;
const PROBE = "\uE000";

/** A comment goes between top-level blocks only. In a list, a table or a paragraph it would change the page. */
export const markdown: Language = {
  hazards: TEMPLATE_TAGS,
  async read(text) {
    const { Lexer, walkTokens } = await import("marked");
    const bodyStart = FRONT_MATTER.exec(text)?.[0].length ?? 0;
    const blocks = locate(text, bodyStart, (body) => new Lexer().blockTokens(body));
    const extensions = [...text.matchAll(EXTENSIONS)].map((it) => ({ start: it.index, end: it.index + it[0].length }));

    return {
      styleAt(offset) {
        const isInside = offset < bodyStart || [blocks, extensions].some((ranges) => rangeAt(ranges, offset - 1));
        // An indented block may belong to the one above, as in a footnote or an admonition.
        const isContinued = offset > bodyStart && /^\s*\n[ \t]+\S|^[ \t]+\S/.test(text.slice(offset, offset + 400));
        return isInside || isContinued ? undefined : { ...ANGLES, isUnindented: true };
      },
      commentAt(offset) {
        const block = rangeAt(blocks, offset);
        const start = text.lastIndexOf("<!--", offset);
        const end = text.indexOf("-->", start + 2) + 3;
        if (!block || start < block.start || end <= offset || end > block.end) {
          return undefined;
        }

        let range: TextRange | undefined;
        const probed = `${text.slice(block.start, offset)}${PROBE}${text.slice(offset, block.end)}`;
        void walkTokens(Lexer.lex(probed), (token) => {
          range = token.type === "html" && token.raw.includes(PROBE) ? { start, end } : range;
        });
        return range;
      },
    };
  },
};

/** Each block without the line break that ends it. Marked works on a text with LF alone, so this goes by lines. */
function locate(text: string, bodyStart: number, lex: (body: string) => Token[]): TextRange[] {
  const lines = new LineIndex(text);
  const body = new LineIndex(text.slice(bodyStart).replace(/\r\n?/g, "\n"));
  const skipped = lines.lineOf(bodyStart) - 1;
  const blocks: TextRange[] = [];
  let cursor = 0;

  for (const token of lex(body.text)) {
    const content = token.raw.trim();
    const start = body.text.indexOf(content.split("\n", 1)[0] ?? "", cursor);
    if (content === "" || start < 0) {
      continue;
    }
    const first = body.lineOf(start);
    const last = first + content.split("\n").length - 1;
    cursor = body.start(last + 1);
    blocks.push({
      start: lines.start(skipped + first),
      end: lines.start(skipped + last) + lines.at(skipped + last).length,
    });
  }
  return blocks;
}
