// Splits a convention file into passages. A rule cites its passages, and so notices when one changes.
import { t } from "@vscode/l10n";
import { parseDocument } from "yaml";
import * as z from "zod/mini";
import { findCheckbox, lineText, readBlocks } from "../../rules";
import { digest } from "../../system/digest";
import { KanzakiError } from "../../system/error";
import { splitEditorLines } from "../../text/lines";
import { maskLines } from "../../text/mask-secrets";
import type { Format } from "./formats";
import { globsOfScope, type Scope } from "./scope";

/** A paragraph or an outermost list item, with the code and the items under it. */
export interface Passage {
  /** Of its words and its scope, so it stays the same when the passage is moved or wrapped anew. */
  id: string;
  path: string;
  line: number;
  heading: string;
  text: string;
  scope: Scope;
}

const FRONT_MATTER = /^---[ \t]*\n([\w#][^]*?)\n---[ \t]*(?=\n|$)/;

const codeRabbitShape = z.object({
  reviews: z.nullish(
    z.object({ path_instructions: z.nullish(z.array(z.object({ path: z.string(), instructions: z.string() }))) }),
  ),
});

/** Secrets are masked, and comments are left out. Throws if the file is not for a review to use. */
export function passagesOf(path: string, content: string, scope: Scope, part?: Format["part"]): Passage[] {
  const text = maskLines(splitEditorLines(content)).join("\n");
  if (part === "path-instructions") {
    return pathInstructionsOf(path, text);
  }
  const [matter = "", fields = ""] = FRONT_MATTER.exec(text) ?? [];
  if (listIn(fields, "excludeAgent").includes("code-review")) {
    throw new KanzakiError("bad-input", t`${path} says that it is not for code review.`);
  }
  const globs = listIn(fields, "alwaysApply").includes("true") ? [] : listIn(fields, "globs|paths|applyTo");
  const isLimited = globs.length > 0 && !globs.every((glob) => /^\*\*?(\/\*)?$/.test(glob));

  // The description says when an agent is to read the file, which is the only scope that some have.
  const title = listIn(fields, "description").join(", ");
  const body = matter.replace(/.+/g, "") + text.slice(matter.length);
  const passages = split(path, body, title, isLimited ? { ...scope, globs } : scope);
  return part === "checklist" ? passages.filter((passage) => findCheckbox(passage.text)) : passages;
}

function split(path: string, text: string, title: string, scope: Scope, firstLine = 1): Passage[] {
  const lines = text.split("\n");
  const found: { line: number; heading: string; lines: string[] }[] = [];
  let headings = [title];
  let open: (typeof found)[number] | undefined;

  for (const { kind, start, end, parent } of readBlocks(lines)) {
    const first = lines[start] ?? "";
    if (kind === "heading") {
      const level = /^\s*(#*)/.exec(first)?.[1]?.length || 2;
      headings = Array.from({ length: level }, (_, index) => headings[index] ?? "").concat(lineText(first));
      open = undefined;
    } else if (kind !== "blank" && kind !== "comment" && kind !== "divider") {
      if (!open || (!parent && kind !== "fence")) {
        open = { line: firstLine + start, heading: headings.filter(Boolean).join(" > "), lines: [] };
        found.push(open);
      }
      open.lines = open.lines.concat(lines.slice(start, end));
    }
  }
  const globs = globsOfScope(scope);
  return found.map(({ line, heading, lines: own }) => {
    const words = own.join("\n").trim();
    const id = digest(globs, lineText(words).normalize("NFC").replace(/\s/g, "")).slice(0, 7);
    return { id, path, line, heading, text: words, scope };
  });
}

/** Read by hand, since Cursor writes `globs: *.ts,*.tsx`, which is not YAML. */
function listIn(fields: string, keys: string): string[] {
  const value = new RegExp(`^(?:${keys})\\s*:(.*(?:\\n[ \\t-].*)*)`, "m").exec(fields)?.[1] ?? "";
  const items = value
    .replace(/\s#.*/g, "")
    .replace(/^\s*\[([^]*)\]\s*$|^\s*(?:- |[>|]-?$)/gm, "$1")
    .match(/(?:\{[^{}]*\}|[^,\n])+/g);
  return (items ?? []).map((item) => item.replace(/["']/g, "").trim()).filter((item) => !/^(null|~|)$/.test(item));
}

function pathInstructionsOf(path: string, text: string): Passage[] {
  const document = parseDocument(text);
  const settings = document.errors.length === 0 ? codeRabbitShape.safeParse(document.toJS() ?? {}).data : undefined;
  if (!settings) {
    throw new KanzakiError("bad-input", t`${path} is not valid YAML, or its path_instructions are not valid.`);
  }
  return (settings.reviews?.path_instructions ?? []).flatMap(({ path: glob, instructions }, index) => {
    const node = document.getIn(["reviews", "path_instructions", index, "instructions"], true) as { range?: number[] };
    const line = text.slice(0, node.range?.[0]).split("\n").length + (instructions.includes("\n") ? 1 : 0);
    return split(path, instructions, "", { folder: "", globs: [glob] }, line);
  });
}
