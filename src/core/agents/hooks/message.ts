// Messages for agents. They are never translated.
import { join } from "node:path";
import type { Checkout } from "../../git/checkout";
import type { Scar } from "../../scars";
import { realPath } from "../../system/files";
import { printable } from "../../text/printable";
import { AGENTS } from "../agents";
import { commandLine, findProgram } from "../install/shell";
import type { HookEvent } from "./event";
import type { HookRequest } from "./request";
import { MESSAGE_PREFIX } from "./turn";

/** Claude Code swaps a text of about 10,000 characters for a short preview. */
const MAX_LIST_LENGTH = 6000;

const MEANINGS = {
  ask: "[ask] is a question: answer it, and leave the code as it is unless your answer shows a fault.",
  reject: "[reject] means that the change there is not wanted: undo it.",
  free: "[free] is an instruction: do what it says.",
};

export function scarMessage(lead: string, scars: Scar[], checkout: Checkout, event: HookEvent, request: HookRequest) {
  const kizu = commandLine(shortestCommand(request), AGENTS[event.agent]);
  const items = scars.map(({ id, path, line, kind, text, quote, comment }) =>
    [
      `- ${pathForAgent(checkout, event, path)}:${line} [${kind}] ${printable(text)} (id ${id})`,
      ...(quote ? [`  The line: ${printable(quote)}`] : []),
      ...(comment ? [] : ["  This one has no comment in the file."]),
    ].join("\n"),
  );
  return [
    `${MESSAGE_PREFIX} ${lead}`,
    listWithinLimit(items, `See them with: ${kizu} scar list --mine`),
    [...new Set(scars.map(({ kind }) => MEANINGS[kind]))].join("\n"),
    `Then resolve each, which takes its comment out and shows the user your answer:
${kizu} scar resolve ID --answer "your answer, or what you did"
If you cannot run that, delete the @kizu comment and answer in your reply.`,
  ].join("\n\n");
}

export function listWithinLimit(items: string[], whereToLook: string): string {
  let length = 0;
  const shown = items.filter((item, index) => (length += item.length) <= MAX_LIST_LENGTH || index === 0);
  const rest = items.length - shown.length;
  return [...shown, ...(rest > 0 ? [`There are ${rest} more. ${whereToLook}`] : [])].join("\n");
}

/** The absolute path, unless the agent runs in the repository's root. */
export function pathForAgent({ root }: Checkout, { folders }: HookEvent, path: string): string {
  return printable(folders.every((folder) => realPath(folder) === root) ? path : join(root, path));
}

/** Plain `kizu` only if the one on the PATH is this program, since another package has the same name. */
function shortestCommand({ kizu, env }: HookRequest): string[] {
  const onPath = findProgram("kizu", env);
  return onPath && realPath(onPath) === realPath(kizu.at(-1) ?? "") ? ["kizu"] : kizu;
}
