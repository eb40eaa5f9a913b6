// `/kanzaki dismiss <reason>` in a finding's thread, or `/kanzaki dismiss <id> <reason>` in any comment.
import { maskSecrets } from "../../text/mask-secrets";
import { oneLine } from "../../text/printable";
import type { Comment, Conversation, Forge, Thread } from "../clients/forge";

export interface Waiver {
  by: string;
  reason: string;
  /** It has one of the two. */
  id?: string;
  thread?: Thread;
}

const LONGEST_REASON = 300;
const COMMAND = /^\/kanzaki[ \t]+dismiss(?:$|[\s:]+)(?:[`[]?([0-9a-f]{8})[`\]]?(?:$|[\s:,]+))?(.*)$/is;

/** The waivers of those who have write access, and why any of their commands had no effect. */
export async function readWaivers({ comments, threads }: Conversation, forge: Forge) {
  const all: { comment: Comment; thread?: Thread }[] = [
    ...comments.map((comment) => ({ comment })),
    ...threads.flatMap((thread) => [thread.first, ...thread.replies].map((comment) => ({ comment, thread }))),
  ];
  const access = new Map<number, boolean | undefined>();
  const waivers: Waiver[] = [];
  const notices = new Set<string>();

  for (const { comment, thread } of all) {
    const command = commandIn(comment.body);
    if (!command) {
      continue;
    }
    const { id: authorId, name: by } = comment.author;
    if (!access.has(authorId)) {
      access.set(authorId, await forge.canWrite(comment.author));
    }

    const { id, reason } = command;
    if (access.get(authorId) === undefined) {
      notices.add(
        `A waiver by ${by} does not count, as this token may not ask who has write access. On Gitea, use the token of an administrator of the repository.`,
      );
    } else if (access.get(authorId) && (reason === "" || !(id ?? thread))) {
      notices.add(`A waiver by ${by} lacks its finding or its reason. Write \`/kanzaki dismiss <id> <reason>\`.`);
    } else if (access.get(authorId)) {
      waivers.push(id === undefined ? { by, reason, thread } : { by, reason, id });
    }
  }
  return { waivers, notices: [...notices] };
}

/** The command opens the comment, below any quote. One that is only quoted or mentioned is none. */
function commandIn(body: string): { id?: string; reason: string } | undefined {
  const lines = body.split(/\r?\n/);
  const start = lines.findIndex((line) => !/^\s*(>|$)/.test(line));
  const [paragraph = ""] = lines
    .slice(Math.max(start, 0))
    .join("\n")
    .replace(/^ {0,3}/, "")
    .split(/\n\s*>/);
  const [command, id, reason = ""] = COMMAND.exec(paragraph) ?? [];
  return command === undefined
    ? undefined
    : { id: id?.toLowerCase(), reason: oneLine(maskSecrets(reason.slice(0, 10_000))).slice(0, LONGEST_REASON) };
}
