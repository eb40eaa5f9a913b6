import { rangeAt } from "../../text/ranges";
import { HASH, TEMPLATE_TAGS, type Language } from "./layout";

/** A template, as in a Helm chart, can join lines or turn them into a string. */
const TEMPLATE_LINE = /^[ \t]*\{[{%]|\{[{%]-|-[}%]\}/m;

export const yaml: Language = {
  hazards: TEMPLATE_TAGS,
  async read(text) {
    const { CST, Lexer } = await import("yaml");
    const tokens: { start: number; end: number; isComment: boolean }[] = [];
    let start = 0;
    let isScalar = false;
    let inBlock = false;

    for (const source of new Lexer().lex(text)) {
      const type: string | null = isScalar ? "scalar" : CST.tokenType(source);
      isScalar = !isScalar && type === "scalar";
      if (isScalar || type === "doc-mode" || type === "flow-error-end") {
        continue;
      }
      const end = start + source.length;
      if (type === "scalar" && inBlock) {
        // A block scalar starts at its header's line break. Its last line break is left out, so a comment may follow.
        tokens.push({ start: start - 1, end: end - (end < text.length ? 1 : 0), isComment: false });
      } else if (type === "comment" || type?.endsWith("scalar")) {
        tokens.push({ start, end, isComment: type === "comment" });
      }
      inBlock = type === "block-scalar-header" || (inBlock && type !== "scalar");
      start = end;
    }

    const isTemplate = TEMPLATE_LINE.test(text);
    return {
      styleAt: (offset) => (isTemplate || rangeAt(tokens, offset - 1) ? undefined : HASH),
      commentAt: (offset) => [rangeAt(tokens, offset)].find((it) => it?.isComment),
    };
  },
};
