// What a change is for, in its author's words. Only `@bugs` and `@intent` rules read it.
import type { Change } from "../../git/change";
import { commitMessages } from "../../git/head";
import type { Project } from "../../git/repository";
import { digest } from "../../system/digest";

export interface Intent {
  text: string;
  /** A hunt is cached under this. Of a range it takes the first message, so that a commit with a fix keeps the rest. */
  identity: string;
}

const LONGEST = 3000;

/** The words that were given, or else a range's commit messages. */
export async function readIntent(
  { repository }: Project,
  { commits }: Change,
  given = "",
): Promise<Intent | undefined> {
  const messages =
    given.trim() !== "" ? [given] : repository && commits ? await commitMessages(repository, commits) : [];
  const text = messages
    .map((message) => message.replace(/^(Signed-off-by|Co-authored-by|Change-Id): .*$/gim, "").trim())
    .join("\n\n");
  return text === ""
    ? undefined
    : { text: text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text, identity: digest(messages[0]?.trim()) };
}
