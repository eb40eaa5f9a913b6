// Sets one value in a settings file by editing its text, since printing the whole document would restyle the rest.
import { extname } from "node:path";
import { findNodeAtLocation, getNodeValue } from "jsonc-parser/lib/esm/main.js";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { isCollection, isNode, parse, parseDocument, stringify } from "yaml";
import { append, parseJsonTree, splice } from "../system/json-edit";

/** A number adds an item to the end of a list. */
export type Keys = (string | number)[];

export interface Setting {
  keys: Keys;
  value: unknown;
}

export interface Format {
  /** Throws if the text is not valid. */
  read(text: string): unknown;
  /** The result may be wrong for an unusual layout. Read it back before it is saved. */
  write(text: string, setting: Setting): string;
  /** The setting alone, for the user to copy. */
  print(setting: Setting): string;
}

/** Wraps the value in maps and lists, one for each key from `depth` on. */
function nest({ keys, value }: Setting, depth = 0): unknown {
  return keys.slice(depth).reduceRight((inner, key) => (typeof key === "number" ? [inner] : { [key]: inner }), value);
}

/** Inserts whole lines at `end`, with the file's own line ends. */
function insertLines(text: string, end: number, lines: string, indentation = ""): string {
  const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  const added = lines.split("\n").map((line) => indentation + line + lineEnd);
  return splice(text, end, end, (/[^\n]$/.test(text.slice(0, end)) ? lineEnd : "") + added.join(""));
}

const printYaml = (value: unknown) => stringify(value, { lineWidth: 0 }).trimEnd();

const yaml: Format = {
  read: (text) => (parse(text, { logLevel: "error" }) as unknown) ?? {},
  write(text, setting) {
    const document = parseDocument(text);
    const old = document.getIn(setting.keys, true);
    if (isNode(old) && old.range) {
      return splice(text, old.range[0], old.range[1], JSON.stringify(setting.value));
    }
    const parents = setting.keys.map((_, depth) => document.getIn(setting.keys.slice(0, depth), true));
    const depth = Math.max(0, parents.findLastIndex(isCollection));
    const parent = parents.findLast(isCollection);
    const [start = 0, end = text.length] = parent?.range ?? [];
    if (parent?.flow) {
      const item = JSON.stringify(nest(setting, depth)).slice(1, -1);
      return splice(text, end - 1, end - 1, parent.items.length > 0 ? `, ${item}` : item);
    }
    const column = text.slice(0, start).split("\n").at(-1)?.replace("\uFEFF", "").length ?? 0;
    return insertLines(text, end, printYaml(nest(setting, depth)), " ".repeat(column));
  },
  print: (setting) => printYaml(nest(setting)),
};

function validJsonTree(text: string) {
  const { tree, errors } = parseJsonTree(text);
  if (!tree || errors.length > 0) {
    throw new SyntaxError();
  }
  return tree;
}

const json: Format = {
  read: (text) => structuredClone<unknown>(getNodeValue(validJsonTree(text))),
  write(text, setting) {
    const tree = validJsonTree(text);
    const old = findNodeAtLocation(tree, setting.keys);
    if (old) {
      return splice(text, old.offset, old.offset + old.length, JSON.stringify(setting.value));
    }
    const parents = setting.keys.map((_, depth) => findNodeAtLocation(tree, setting.keys.slice(0, depth)));
    const depth = parents.findLastIndex(Boolean);
    const key = setting.keys[depth];
    return append(text, parents[depth] ?? tree, nest(setting, depth + 1), typeof key === "string" ? key : undefined);
  },
  print: (setting) => JSON.stringify(nest(setting), null, 2),
};

function tomlPairs(table: unknown): string[] {
  return Object.entries(table as object).map(([key, value]) => `${key} = ${tomlValue(value)}`);
}

function tomlValue(value: unknown): string {
  if (Array.isArray(value)) {
    return `[${value.map(tomlValue).join(", ")}]`;
  }
  return typeof value === "object" ? `{ ${tomlPairs(value).join(", ")} }` : JSON.stringify(value);
}

/** Only a table is ever added to a TOML file. */
const toml: Format = {
  read: (text) => getStaticTOMLValue(parseTOML(text, { tomlVersion: "1.1" })),
  write: (text, setting) => insertLines(text, text.length, `\n${toml.print(setting)}`),
  print({ keys, value }) {
    const name = keys.filter((key) => typeof key === "string").join(".");
    return [typeof keys.at(-1) === "number" ? `[[${name}]]` : `[${name}]`, ...tomlPairs(value)].join("\n");
  },
};

/** Settings in JavaScript are never run, so they cannot be read. */
const script: Format = {
  ...json,
  read() {
    throw new SyntaxError();
  },
};

export function formatOf(path: string, text: string): Format {
  const extension = extname(path);
  if (/^\.[cm]?js$/.test(extension)) {
    return script;
  }
  // A `.huskyrc` holds either JSON or YAML.
  const isJson = /^\.jsonc?$/.test(extension) || (extension === "" && text.trimStart().startsWith("{"));
  return isJson ? json : extension === ".toml" ? toml : yaml;
}
