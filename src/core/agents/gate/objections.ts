// What the agent says against a finding.
import * as z from "zod/mini";
import { readIfPresent } from "../../system/files";
import { parseJson } from "../../system/json";
import { splitLines } from "../../text/lines";
import { maskSecrets } from "../../text/mask-secrets";
import { oneLine } from "../../text/printable";
import type { HookEvent } from "../hooks/event";
import type { Turn } from "./state";

const MAX_LENGTH = 500;

const copilotMessageShape = z.object({ type: z.literal("assistant.message"), data: z.object({ content: z.string() }) });

/**
 * The agent's reason against each finding that it was given, by id. It objects by naming a finding as disputed, or by
 * changing nothing. The reason is empty if the agent's words did not reach the hook.
 */
export function objectionsIn(
  event: HookEvent,
  returned: Turn["returned"],
  change: string | undefined,
): Turn["objections"] {
  if (!returned) {
    return {};
  }
  const reply = maskSecrets(replyOf(event, returned.replyLength));
  const otherwise = returned.change === change ? reply : undefined;
  return Object.fromEntries(
    returned.findings.flatMap((id) => {
      const reason = new RegExp(String.raw`Disputed\W+${id}[\s:*\`\])-]*(.*)`, "i").exec(reply)?.[1] ?? otherwise;
      return reason === undefined ? [] : [[id, shorten(oneLine(reason))]];
    }),
  );
}

/** Gemini CLI sends all of the turn's replies in one. Copilot sends none, but its transcript has them. */
function replyOf({ agent, reply, transcriptPath }: HookEvent, earlierLength: number): string {
  if (agent === "gemini") {
    return reply?.slice(earlierLength) ?? "";
  }
  const transcript = agent === "copilot" && transcriptPath ? readIfPresent(transcriptPath)?.toString() : undefined;
  const messages = splitLines(transcript ?? "").flatMap((line) => parseJson(line, copilotMessageShape) ?? []);
  return reply ?? messages.at(-1)?.data.content ?? "";
}

function shorten(text: string): string {
  return text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text;
}
