import { isUtf8 } from "node:buffer";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isMap, parseDocument, stringify } from "yaml";
import { realPath } from "../system/files";
import { writeUserFile } from "../storage/user-file";

const NAMES = ["lefthook", ".lefthook", ".config/lefthook"].flatMap((name) => [`${name}.yml`, `${name}.yaml`]);
const KEYS = ["pre-commit", "commands", "kanzaki"];
/** Others check the file out, so it holds no path of this machine. */
const COMMAND = { run: 'PATH="node_modules/.bin:$PATH" kanzaki check' };

/** Adds the review to lefthook's settings, and returns their path. Nothing if there are none that can take it. */
export function addToLefthook(root: string): string | undefined {
  const path = NAMES.map((name) => join(root, name)).find((it) => existsSync(it) && realPath(it) === it);
  const bytes = path === undefined ? undefined : readFileSync(path);
  if (path === undefined || !bytes || !isUtf8(bytes)) {
    return undefined;
  }
  const text = bytes.toString();
  if (/^[^#\n]*\bkanzaki check\b/m.test(text)) {
    return path;
  }
  const extended = withReview(text);
  const result = parseDocument(extended);
  if (result.errors.length > 0 || !result.hasIn(KEYS)) {
    return undefined;
  }
  writeUserFile(path, extended);
  return path;
}

/** Inserts lines at the end of the deepest map that is there, since printing the document would restyle the rest. */
function withReview(text: string): string {
  const document = parseDocument(text);
  const maps = KEYS.map((_, depth) => document.getIn(KEYS.slice(0, depth), true)).filter(isMap);
  const [start = 0, end = text.length] = maps.at(-1)?.range ?? [];
  const indentation = " ".repeat(text.slice(0, start).split("\n").at(-1)?.replace("\uFEFF", "").length ?? 0);
  const missing = KEYS.slice(Math.max(0, maps.length - 1)).reduceRight<object>(
    (value, key) => ({ [key]: value }),
    COMMAND,
  );

  const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  const lines = stringify(missing)
    .trimEnd()
    .split("\n")
    .map((line) => indentation + line + lineEnd);
  const above = text.slice(0, end);
  return above + (/[^\n]$/.test(above) ? lineEnd : "") + lines.join("") + text.slice(end);
}
