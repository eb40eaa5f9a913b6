// Edits to JSON with comments. `remove` undoes `append` exactly, while jsonc-parser's own edits reformat nearby lines.
import { createScanner, parseTree, type Node, type ParseError } from "jsonc-parser/lib/esm/main.js";

/** A BOM is parsed as a space, so that offsets stay right. */
export function parseJsonTree(text: string): { tree: Node | undefined; errors: ParseError[] } {
  const errors: ParseError[] = [];
  return { tree: parseTree(text.replace(/^\uFEFF/, " "), errors, { allowTrailingComma: true }), errors };
}

/** Adds a last item to an array, or with `key` a last property to an object. */
export function append(text: string, parent: Node, value: unknown, key?: string): string {
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer = /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", parent.offset) + 1))?.[0] ?? "";
  const json = (key === undefined ? "" : `${JSON.stringify(key)}: `) + JSON.stringify(value, null, unit);
  const item = `\n${json}`.replaceAll("\n", eol + outer + unit);

  const close = endOf(parent) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const last = parent.children?.at(-1);
  if (!last) {
    return at === parent.offset + 1 ? splice(text, at, close, item + eol + outer) : splice(text, at, at, item);
  }
  return commaAfter(text, last) === undefined
    ? splice(splice(text, at, at, item), endOf(last), endOf(last), ",")
    : splice(text, at, at, `${item},`);
}

/** Takes a value out of its array or object. */
export function remove(text: string, value: Node): string {
  const node = value.parent?.type === "property" ? value.parent : value;
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const [ownComma, commaBefore] = [commaAfter(text, node), previous && commaAfter(text, previous)];
  const withoutComma = (source: string, at?: number) => (at === undefined ? source : splice(source, at, at + 1, ""));

  // The space above goes too, unless that would pull the rest of this line into a comment.
  const above = text.slice(0, node.offset).trimEnd().length;
  const gap = text.slice(previous ? endOf(previous) : node.parent?.offset, above);
  const isUnderComment = gap
    .replace(/\/\*[^]*?\*\/|(\/\/.*)/g, "$1")
    .split("\n")
    .at(-1)
    ?.includes("//");
  const start = isUnderComment && !/^,?[ \t]*\r?\n/.test(text.slice(endOf(node))) ? node.offset : above;
  const rest = splice(withoutComma(text, ownComma), start, endOf(node), "");
  return ownComma === undefined ? withoutComma(rest, commaBefore) : rest;
}

/** What stands between a container's brackets. */
export function interiorOf(text: string, node: Node): string {
  return text.slice(node.offset + 1, endOf(node) - 1);
}

export function withInterior(text: string, node: Node, interior: string): string {
  return splice(text, node.offset + 1, endOf(node) - 1, interior);
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

export function splice(text: string, start: number, end: number, inserted: string): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}
