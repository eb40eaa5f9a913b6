// Our own parsers of text that others write, each with the pieces that its syntax is made of.
import { PassThrough } from "node:stream";
import * as z from "zod/mini";
import { readInput } from "../../src/cli/kizu/view/tty/input";
import { parseEvent } from "../../src/core/agents/hooks/event";
import { toolCallOf } from "../../src/core/agents/hooks/tool-calls";
import { readReply } from "../../src/core/models/reply";
import { code, inert } from "../../src/core/report/inert";
import { findScars } from "../../src/core/scars";
import { isScarLine } from "../../src/core/scars/marker";
import { maskSecrets } from "../../src/core/text/mask-secrets";
import { oneLine, printable } from "../../src/core/text/printable";

const ANY = [" ", "\n", "\r", "\\", '"', "a", "0", "é", "\0", "\ud83d"];
const ANSWER = z.object({ findings: z.array(z.string()) });
const scarsIn = (path: string) => (text: string) => findScars(path, text);

interface Reader {
  read: (text: string) => unknown;
  pieces: string[];
}

const reader = (pieces: string[], read: Reader["read"]): Reader => ({ read, pieces: [...pieces, ...ANY] });

export const READERS: Record<string, Reader> = {
  "a model's reply": reader(
    ['{"findings":[]}', '{"a":1}', '{"', "{", "}", ",", ":", "```json", "<think>", "</think>", "<think a=", "["],
    (text) => readReply(text, ANSWER),
  ),
  "a reason": reader(["`", "*", "_", "@a", "#1", "<", "http://", "www.", "/", ":", "&", "\x1b["], (text) =>
    [inert, code, oneLine, printable].map((show) => show(text)),
  ),
  "a file that may hold secrets": reader(
    [
      "-----BEGIN RSA PRIVATE KEY-----",
      "-----BEGIN ",
      "END ",
      "\\n",
      "A",
      "=",
      "password",
      'token = "',
      "://",
      ":",
      "@",
      "eyJ",
      ".",
      "-",
    ],
    maskSecrets,
  ),
  "a scar in JavaScript": reader(["// @kizu[ask]: ", "/* @kizu[free]: ", "@kizu[", "*/", "//", "`"], scarsIn("a.js")),
  "a scar in Markdown": reader(["<!-- @kizu[ask]: ", "@kizu[ask]:", "-->", "<!--", "```", ">"], scarsIn("a.md")),
  "a scar in a language with no parser": reader(["# @kizu[ask]: ", "@kizu[ask]:", "#", "'"], scarsIn("a.conf")),
  "a scar's line": reader(["// @kizu[", "/* @kizu[", "*/", "#", "--"], isScarLine),
  "a hook's payload": reader(
    ["*** Add File: ", "@kizu[ask]:", "@kizu", "scar resolve ", "kizu-resolve:", "/", ":"],
    (text) =>
      ["Bash", "apply_patch"].map((tool_name) => {
        const payload = {
          turn_id: "1",
          session_id: text,
          tool_name,
          tool_input: { command: text },
          tool_response: text,
        };
        return toolCallOf(parseEvent(JSON.stringify(payload), "afterTool", "/", {}));
      }),
  ),
  "a terminal's input": reader(
    ["\x1b", "\x1b[", "\x1b[<", "\x1b]11;", "rgb:", "\x1b[200~", "\x1b[201~", ";", "M", "\x07"],
    async (text) => {
      const stream = new PassThrough();
      readInput(stream, () => {});
      await new Promise((resolve) => stream.on("end", resolve).end(text));
    },
  ),
};
