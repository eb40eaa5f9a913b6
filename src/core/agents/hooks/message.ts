// Messages for agents. They are never translated.
import { join } from "node:path";
import type { Checkout } from "../../git/checkout";
import type { Answer, Scar } from "../../scars";
import { readRecords } from "../../scars/records";
import { realPath } from "../../system/files";
import { printable } from "../../text/printable";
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
  const kizu = commandLine(shortestCommand(request));
  const records = new Map(readRecords(checkout.gitDir).map((record) => [record.id, record]));
  const items = scars.map((scar) => {
    const earlier = records.get(records.get(scar.id)?.replyTo ?? "");
    return [
      describe(scar, checkout, event),
      earlier && `  It reopens the scar "${printable(earlier.text)}".`,
      earlier?.answer && `  The answer to that was: ${printable(earlier.answer)}`,
      scar.isErased
        ? "  Its comment was overwritten before you saw it. The line may have moved, or be gone."
        : !scar.comment && "  This one has no comment in the file.",
    ]
      .filter(Boolean)
      .join("\n");
  });
  return [
    `${MESSAGE_PREFIX} ${lead}`,
    listWithinLimit(items, `See them with: ${kizu} scar list --mine`),
    [...new Set(scars.map(({ kind }) => MEANINGS[kind]))].join("\n"),
    `Then resolve each, which takes its comment out and shows the user your answer:
${kizu} scar resolve ID --answer "your answer, or what you did"
If you cannot run that, delete the @kizu comment and answer in your reply.`,
  ].join("\n\n");
}

export const UNREVERTED_ADVICE =
  "The user sees that too. Undo the rejected change now, or say plainly in your reply that you have not, and why.";

export function unrevertedMessage(lead: string, answers: Answer[], checkout: Checkout, event: HookEvent): string {
  const items = answers.map((answer) => describe(answer, checkout, event));
  return [
    `${MESSAGE_PREFIX} ${lead} You resolved these rejects, but their lines are unchanged.`,
    listWithinLimit(items, ""),
    UNREVERTED_ADVICE,
  ].join("\n\n");
}

function describe({ id, path, line, kind, text, quote }: Scar | Answer, checkout: Checkout, event: HookEvent): string {
  const heading = `- ${pathForAgent(checkout, event, path)}:${line} [${kind}] ${printable(text)} (id ${id})`;
  return quote ? `${heading}\n  The line: ${printable(quote)}` : heading;
}

export function listWithinLimit(items: string[], whereToLook: string): string {
  let length = 0;
  const shown = items.filter((item, index) => (length += item.length) <= MAX_LIST_LENGTH || index === 0);
  const rest = items.length - shown.length;
  return [...shown, ...(rest > 0 ? [`There are ${rest} more. ${whereToLook}`] : [])].join("\n");
}

/** The absolute path, unless the agent runs in the repository's root. */
function pathForAgent({ root }: Checkout, { folders }: HookEvent, path: string): string {
  return printable(folders.every((folder) => realPath(folder) === root) ? path : join(root, path));
}

/** Plain `kizu` only if the one on the PATH is this program, since another package has the same name. */
function shortestCommand({ kizu, env }: HookRequest): string[] {
  const onPath = findProgram("kizu", env);
  return onPath && realPath(onPath) === realPath(kizu.at(-1) ?? "") ? ["kizu"] : kizu;
}
