import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Node, Parser, Point, Tree } from "@vscode/tree-sitter-wasm";

/** The root of a text's syntax tree. It is valid until the next parse, so never keep it across an await. */
export type Parse = (text: string) => Node;

/** For each grammar. Trees live outside the JavaScript heap, and are freed by hand. */
const KEPT_TREES = 4;

let runtime: ReturnType<typeof startRuntime> | undefined;
const parsers = new Map<string, Promise<Parse>>();

/** The grammars lie in the library's own folder, which it tells only to `locateFile`. */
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
  return reusingTrees(new Parser().setLanguage(language));
}

/** A text that is much like a recent one is parsed only where it differs. */
function reusingTrees(parser: Parser): Parse {
  const recent: { text: string; tree: Tree }[] = [];

  return (text) => {
    const same = recent.find((it) => it.text === text);
    if (same) {
      return same.tree.rootNode;
    }

    let base: Tree | undefined;
    for (const [index, old] of recent.entries()) {
      const edit = editBetween(old.text, text);
      if (edit) {
        base = old.tree;
        base.edit(edit);
        recent.splice(index, 1);
        break;
      }
    }

    const tree = parser.parse(text, base) as Tree;
    base?.delete();
    recent.unshift({ text, tree });
    recent.splice(KEPT_TREES).forEach((dropped) => dropped.tree.delete());
    return tree.rootNode;
  };
}

/** Nothing when the two have too little in common to be versions of one file. */
function editBetween(before: string, after: string) {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before.charCodeAt(head) === after.charCodeAt(head)) {
    head++;
  }
  while (
    head + tail < shorter &&
    before.charCodeAt(before.length - 1 - tail) === after.charCodeAt(after.length - 1 - tail)
  ) {
    tail++;
  }
  if (2 * (head + tail) < before.length) {
    return undefined;
  }

  const [oldEndIndex, newEndIndex] = [before.length - tail, after.length - tail];
  return {
    startIndex: head,
    oldEndIndex,
    newEndIndex,
    startPosition: pointAt(before, head),
    oldEndPosition: pointAt(before, oldEndIndex),
    newEndPosition: pointAt(after, newEndIndex),
  };
}

function pointAt(text: string, offset: number): Point {
  const rows = text.slice(0, offset).split("\n");
  return { row: rows.length - 1, column: rows.at(-1)?.length ?? 0 };
}
