import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Node, Parser, Tree } from "@vscode/tree-sitter-wasm";

/**
 * The root of a text's syntax tree. It is valid until the next parse, so never keep it across an await. Undefined
 * for a text that takes too long.
 */
export type Parse = (text: string) => Node | undefined;

let runtime: ReturnType<typeof startRuntime> | undefined;
const parsers = new Map<string, Promise<Parse>>();

/** The grammars are in the library's own folder. Only `locateFile` is told where that is. */
async function startRuntime() {
  const { default: treeSitter } = await import("@vscode/tree-sitter-wasm");
  let folder = "";
  await treeSitter.Parser.init({ locateFile: (name, ownFolder) => join((folder = ownFolder), name) });
  return { Language: treeSitter.Language, Parser: treeSitter.Parser, folder };
}

export function loadParser(grammar: string): Promise<Parse> {
  const parse = parsers.get(grammar) ?? createParser(grammar);
  parsers.set(grammar, parse);
  return parse;
}

async function createParser(grammar: string): Promise<Parse> {
  const { Language, Parser, folder } = await (runtime ??= startRuntime());
  const language = await Language.load(await readFile(join(folder, `tree-sitter-${grammar}.wasm`)));
  return keepingLastTree(new Parser().setLanguage(language));
}

/** Trees live outside the JavaScript heap, so each parse frees the tree before it. */
function keepingLastTree(parser: Parser): Parse {
  let last: { text: string; tree: Tree | null } | undefined;

  return (text) => {
    if (last?.text !== text) {
      const tree = parseWithinLimit(parser, text);
      last?.tree?.delete();
      last = { text, tree };
    }
    return last.tree?.rootNode;
  };
}

/** Recovering from errors takes quadratic time, as in a long run of quotes. Code needs under a tenth of this limit. */
function parseWithinLimit(parser: Parser, text: string): Tree | null {
  const [started, limitInMicroseconds] = [process.cpuUsage(), 2_000_000 + 10 * text.length];
  const tree = parser.parse(text, null, {
    progressCallback: () => process.cpuUsage(started).user > limitInMicroseconds,
  });
  if (!tree) {
    // Or the next parse would go on with this one.
    parser.reset();
  }
  return tree;
}
