// The whole loop with a real agent CLI. Only the model's side of the conversation is scripted.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { listOperations, openOperation } from "../../src/core/watch/stream/operations";
import { confineAgent, type AgentName } from "./agent-cli";
import { startAgentServer, type Reply, type Step } from "./agent-server";
import { run } from "./cli";
import { kizu } from "./kizu";
import type { ModelServer } from "./model-server";
import { Repo, tempFolder } from "./repo";

interface Driver {
  id: string;
  args: string[];
  env?: Record<string, string>;
  create(path: string, content: string): Reply;
  /** The calls that replace the text of one line. */
  replace(path: string, from: string, to: string): Reply[];
  shell(command: string): Reply;
}

export const DRIVERS: Record<AgentName, Driver> = {
  claude: {
    id: "claude-code",
    args: ["--allowedTools", "Write,Edit,Read,Bash", "--permission-mode", "acceptEdits", "-p"],
    create: (file_path, content) => ({ tool: "Write", input: { file_path, content } }),
    replace: (file_path, old_string, new_string) => [
      { tool: "Read", input: { file_path } },
      { tool: "Edit", input: { file_path, old_string, new_string } },
    ],
    shell: (command) => ({ tool: "Bash", input: { command } }),
  },
  codex: {
    id: "codex",
    args: ["exec", "--trust", "--sandbox", "workspace-write", "--dangerously-bypass-hook-trust"],
    create: (path, content) => ({
      tool: "apply_patch",
      input: `*** Begin Patch\n*** Add File: ${path}\n${content.replace(/^(?=.)/gm, "+")}*** End Patch\n`,
    }),
    replace: (path, from, to) => [
      {
        tool: "apply_patch",
        input: `*** Begin Patch\n*** Update File: ${path}\n@@\n-${from}\n+${to}\n*** End Patch\n`,
      },
    ],
    shell: (cmd) => ({ tool: "exec_command", input: { cmd, yield_time_ms: 30_000 } }),
  },
  gemini: {
    id: "gemini",
    args: ["--yolo", "--model", "gemini-2.5-flash", "-p"],
    env: { GEMINI_CLI_TRUST_WORKSPACE: "true" },
    create: (file_path, content) => ({ tool: "write_file", input: { file_path, content } }),
    replace: (file_path, old_string, new_string) => [
      { tool: "replace", input: { file_path, old_string, new_string, instruction: "Replace it." } },
    ],
    shell: (command) => ({ tool: "run_shell_command", input: { command } }),
  },
  copilot: {
    id: "copilot",
    args: ["--allow-all", "-p"],
    env: { COPILOT_ALLOW_ALL: "true" },
    create: (path, file_text) => ({ tool: "create", input: { path, file_text } }),
    replace: (path, old_str, new_str) => [{ tool: "edit", input: { path, old_str, new_str } }],
    shell: (command) => ({ tool: "bash", input: { command, description: "Run a command" } }),
  },
};

export interface Conversation {
  /** Put before the PATH. */
  bin?: string;
  args?: string[];
  prompt?: string;
  env?: Record<string, string>;
  /** The gate's model. */
  model?: ModelServer;
  /** Codex's sandbox keeps git and other worktrees read-only. This runs it as a user who has allowed those does. */
  writesAnywhere?: boolean;
  /** The turn is cut short with this signal. */
  stopWith?: Promise<NodeJS.Signals>;
  /** Given all that the CLI printed. */
  onEnd?: (output: string) => void;
}

/** Runs one turn to its end, and returns what the model was sent at each step. */
export async function converse(name: AgentName, repo: Repo, steps: Step[], options: Conversation = {}) {
  const { bin, args = [], prompt = "Write the code.", env, model, stopWith } = options;
  const server = await startAgentServer(steps, model?.url);
  const modelEnv = model && { ...model.env, KANZAKI_BASE_URL: `${server.url}/v1`, KANZAKI_MODEL: "reviewer" };
  const ownArgs = DRIVERS[name].args.map((arg) =>
    options.writesAnywhere && arg === "workspace-write" ? "danger-full-access" : arg,
  );
  const agent = await confineAgent(name, repo, server.url);
  try {
    const PATH = [bin, agent.env.PATH].filter(Boolean).join(delimiter);
    const { code, stdout, stderr } = await run(repo, [name, ...args, ...ownArgs, prompt], {
      env: { ...agent.env, ...DRIVERS[name].env, ...modelEnv, ...env, PATH },
      stopWith,
    });
    const output = `${stdout}${stderr}\nThe last request ended with:\n${server.requests.at(-1)?.slice(-1500)}`;
    assert.deepEqual(server.failures, [], `${server.failures.join("\n")}\n${output}`);
    assert.ok(code === 0 || stopWith, output);
    options.onEnd?.(stdout + stderr);
    assert.equal(server.requests.length, steps.length, `It made ${server.requests.length} requests.\n${output}`);
    return server.requests;
  } finally {
    agent.stop();
    server.stop();
  }
}

export function projectWithSpace(): Repo {
  const repo = new Repo(join(tempFolder(), "my project"));
  mkdirSync(repo.root);
  repo.git("init", "--quiet");
  return repo.commit({ "README.md": "# Shop\n" });
}

const PRICE = "export function price(net) {\n\treturn net * 1.1;\n}\n";

/** It edits, a scar is left, the scar is in its next request, its stop is held, it resolves the scar, and it stops. */
export async function runLoop(name: AgentName, repo: Repo, options?: Conversation): Promise<void> {
  const { create, shell, id } = DRIVERS[name];
  const steps: Step[] = [
    create(repo.path("price.js"), PRICE),
    async () => {
      await kizu(repo, "scar", "add", "price.js:2", "--ask", "why 1.1?");
      return create(repo.path("tax.js"), "export const TAX = 0.1;\n");
    },
    (sent) => {
      assert.equal(sent.match(/price\.js:3 \[ask\] why 1\.1\?/g)?.length, 1, "The scar should come once.");
      assert.ok(!sent.includes("Do not stop yet"));
      return "Done.";
    },
    (sent) => {
      const [, scar, command] = /Do not stop yet[^]*\(id (\w+)\)[^]*^(.* scar resolve) /m.exec(sent) ?? [];
      assert.ok(command, "The stop should be held.");
      return shell(`${command} ${scar} --answer "It adds the tax."`);
    },
    "Answered.",
  ];
  const requests = await converse(name, repo, steps, options);

  assert.equal(repo.read("price.js"), PRICE, requests.at(-1)?.slice(-1500));
  assert.match(await kizu(repo, "scar", "list", "--resolved"), /Answer: It adds the tax\./);
  const checkout = { root: repo.root, gitDir: repo.path(".git") };
  const operations = await listOperations(checkout);
  assert.deepEqual(
    operations.map(({ agent, path, added, removed }) => `${agent} ${path} +${added} -${removed}`),
    [`${id} price.js +3 -0`, `${id} tax.js +1 -0`],
  );
  assert.equal((await openOperation(checkout, operations[0].id))?.after, PRICE);
}
