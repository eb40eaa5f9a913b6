import { confirm, isCancel, multiselect, select } from "@clack/prompts";
import { AGENT_IDS, AGENTS, type AgentId, type Scope } from "../../core/agents/agents";
import type { Connection } from "../../core/agents/install/connect";

interface Choices {
  agents?: AgentId[];
  scope?: Scope;
  review?: boolean;
}

/** Asks for what the flags left open. Nothing if the user cancels. */
export async function ask(given: Choices, detected: AgentId[], existing: Connection[]): Promise<Choices | undefined> {
  const agents =
    given.agents ??
    (await multiselect({
      message: "Which agents should scars reach?",
      options: AGENT_IDS.map((id) => ({ value: id, label: AGENTS[id].title })),
      initialValues: detected,
    }));
  if (isCancel(agents)) {
    return undefined;
  }

  const scope =
    given.scope ??
    (await select<Scope>({
      message: "Where should the hooks go?",
      options: [
        { value: "project-local", label: "This project, for me", hint: "kept out of git" },
        { value: "project-shared", label: "This project, for everyone", hint: "each needs kizu on the PATH" },
        { value: "user", label: "All my projects" },
      ],
    }));
  if (isCancel(scope)) {
    return undefined;
  }

  const review =
    given.review ??
    (await confirm({
      message: "Also review each turn's change against your rules? This sends it to your review model.",
      initialValue: existing.some((connection) => connection.review),
    }));
  return isCancel(review) ? undefined : { agents, scope, review };
}
