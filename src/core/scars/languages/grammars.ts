import type { Node } from "@vscode/tree-sitter-wasm";
import { loadParser } from "../../syntax/parser";
import { HASH, SLASHES, STARS, type CommentStyle, type Language } from "./layout";

interface Grammar {
  style: CommentStyle;
  hazards?: RegExp;
  /** More types of node that no comment may enter. */
  closed?: RegExp;
  /** The style inside `parent`, where that depends on more than its type. */
  refine?: (parent: Node, text: string, offset: number) => CommentStyle | undefined;
}

const LITERAL = /^(?!concatenated_|chained_).*string|heredoc|nowdoc|comment|regex|text_block|^template_literal/;
const QUOTE = /["'`]|<<|\/\*/;

/** Builds a language on one of tree-sitter's grammars. */
function parsed(name: string, { style, hazards, closed, refine = () => style }: Grammar): Language {
  return {
    hazards,
    async read(text) {
      const parse = await loadParser(name);
      return {
        styleAt(offset) {
          const root = parse(text);
          if (!root) {
            return undefined;
          }
          const ancestors = ancestorsAt(root, offset);
          const parent = ancestors[0] ?? root;
          const isClosed = ({ type }: Node) => LITERAL.test(type) || closed?.test(type);
          const isToken = ancestors.length > 0 && parent.childCount === 0 && parent.type !== "jsx_text";
          const isDoubtful = offset > 0 && (parent.isError || hasLooseQuoteBefore(root, offset));
          return isToken || isDoubtful || ancestors.some(isClosed) ? undefined : refine(parent, text, offset);
        },
        commentAt: (offset) => commentAt(parse(text), offset),
      };
    },
  };
}

/** The nodes that span the line break before `offset`, innermost first, without the root. */
function ancestorsAt(root: Node, offset: number): Node[] {
  const ancestors: Node[] = [];
  const innermost = offset > 0 ? root.descendantForIndex(offset - 1, offset + 1) : null;
  for (let node = innermost && root.childWithDescendant(innermost); node && innermost?.id !== root.id;) {
    ancestors.unshift(node);
    node = node.id === innermost?.id ? null : node.childWithDescendant(innermost as Node);
  }
  return ancestors;
}

/** After a quote that the parser could not pair, it may take any string for code. */
function hasLooseQuoteBefore(node: Node, offset: number): boolean {
  return (
    node.hasError &&
    node.children.some((child) => {
      if (!child || child.startIndex >= offset) {
        return false;
      }
      const isLoose = child.isMissing || (node.isError && child.childCount === 0 && !child.type.includes("comment"));
      return isLoose
        ? QUOTE.test(child.type) || /_start|_beginning/.test(child.type)
        : hasLooseQuoteBefore(child, offset);
    })
  );
}

function commentAt(root: Node | undefined, offset: number) {
  const innermost = root?.descendantForIndex(offset, offset + 1);
  // Rust's doc comments have parts.
  const node = innermost?.type === "doc_comment" ? innermost.parent : innermost;
  const comment = node?.type.endsWith("comment") ? node : undefined;
  const parent = comment?.parent;
  const whole =
    parent?.type === "jsx_expression" && parent.childCount === 3 && comment?.text[1] === "*" ? parent : comment;
  return whole ? { start: whole.startIndex, end: whole.endIndex } : undefined;
}

function inJsx(parent: Node, text: string, offset: number): CommentStyle | undefined {
  if (parent.type !== "jsx_element" && parent.type !== "jsx_text") {
    return SLASHES;
  }
  // Between two lines of text, a comment would take away the space that joins them.
  const before = text.slice(Math.max(0, offset - 400), offset);
  const touchesTag = /[>}][ \t\r\n]*$/.test(before) || /^[ \t\r\n]*[<{]/.test(text.slice(offset));
  return touchesTag ? { open: "{/*", close: "*/}" } : undefined;
}

/** Go compiles the comments above `import "C"`, and compares an example's output with its last comment. */
function inGo(_: Node, text: string, offset: number): CommentStyle | undefined {
  const isPreamble = /^(\s*\/\*(?:(?!\*\/)[^])*\*\/|\s*\/\/.*)*\s*(import\s*)?"C"\s/y;
  const following = /^(?:[ \t]*\/\/.*\r?\n)*/.exec(text.slice(offset))?.[0] ?? "";
  const preceding = /(?:\n[ \t]*\/\/.*\r?|\n\r?)*\n$/.exec(text.slice(Math.max(0, offset - 2000), offset))?.[0] ?? "";
  const isOutput = /\/\/\s*(unordered )?output:/i.test(preceding + following);
  return isOutput || (text.includes('"C"') && isPreamble.test(text.slice(offset))) ? undefined : SLASHES;
}

/** Outside its tags, PHP prints whatever it finds. */
function inPhp(parent: Node, text: string, offset: number): CommentStyle | undefined {
  const tags = parent.tree.rootNode.descendantsOfType(["php_tag", "php_end_tag"]);
  const isInCode = tags.findLast((tag) => tag && tag.startIndex < offset)?.type === "php_tag";
  return isInCode && !text.slice(0, offset).includes("__halt_compiler") ? SLASHES : undefined;
}

const script = { style: SLASHES, refine: inJsx, hazards: /@(?=jsx|ts-|flow|license|preserve)|[@#](?=__)/g };
/** A comment on the first two lines can set the encoding. */
const CODING = /coding(?=[:=])|-(?=\*-)/g;

export const javascript = parsed("javascript", script);
export const typescript = parsed("typescript", script);
export const tsx = parsed("tsx", script);
export const python = parsed("python", { style: HASH, hazards: CODING });
export const ruby = parsed("ruby", {
  style: HASH,
  hazards: /cod(?=ing\s*[:=])|-(?=\*-)/gi,
  closed: /symbol|subshell|uninterpreted/,
  refine: (_, text, offset) => (/^__END__\r?$/m.test(text.slice(0, offset)) ? undefined : HASH),
});
export const go = parsed("go", { style: SLASHES, refine: inGo });
export const rust = parsed("rust", { style: SLASHES });
export const java = parsed("java", { style: SLASHES, hazards: /\\(?=u)/g });
export const csharp = parsed("c-sharp", { style: SLASHES });
export const cpp = parsed("cpp", { style: SLASHES, closed: /^preproc_(def|function_def|arg|call)$/ });
export const php = parsed("php", { style: SLASHES, hazards: /\?(?=>)/g, closed: /shell_command/, refine: inPhp });
export const bash = parsed("bash", {
  style: HASH,
  closed: /expansion|substitution|test_command|_expression|subscript/,
  // The grammar misreads what follows two here-documents on one line.
  refine: (_, text, offset) => (/(?:<<-?\s?["'\\]?\w[^<\n]*){2}/.test(text.slice(0, offset)) ? undefined : HASH),
});
export const css = parsed("css", { style: STARS, closed: /^(declaration|call_expression)$/ });
