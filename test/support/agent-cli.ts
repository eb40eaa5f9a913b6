// Real coding agents for tests: a pinned copy of our own, never the one on PATH, which may be signed in.
import { execSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { writeAtomically } from "../../src/core/storage/write";
import { installOnce } from "../editor/launch/shared-cache";
import { isolateNetwork } from "./network-namespace";
import { tempFolder, type Repo } from "./repo";

export const DUMMY_KEY = "dummy-key-for-tests";

interface Agent {
  package: string;
  /** What it takes to point it at the model server at `origin`. */
  point(origin: string): { env: Record<string, string>; args?: string[]; homeFiles?: Record<string, object> };
}

const AGENTS = {
  claude: {
    package: "@anthropic-ai/claude-code@2.1.358",
    point: (origin) => ({
      env: {
        ANTHROPIC_BASE_URL: origin,
        CLAUDE_CODE_OAUTH_TOKEN: DUMMY_KEY,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      },
    }),
  },
  codex: {
    package: "@openai/codex@0.177.4",
    point: (origin) => ({
      env: { SCRIPTED_KEY: DUMMY_KEY },
      args: [
        '--config=model_provider="scripted"',
        `--config=model_providers.scripted={name="scripted",base_url="${origin}/v1",env_key="SCRIPTED_KEY",wire_api="responses"}`,
      ],
    }),
  },
  gemini: {
    package: "@google/gemini-cli@0.72.0",
    point: (origin) => ({
      env: { GOOGLE_GEMINI_BASE_URL: origin, GEMINI_API_KEY: DUMMY_KEY },
      homeFiles: { ".gemini/settings.json": { security: { auth: { selectedType: "gemini-api-key" } } } },
    }),
  },
  copilot: {
    package: "@github/copilot@1.0.102",
    point: (origin) => ({
      env: {
        COPILOT_OFFLINE: "true",
        COPILOT_PROVIDER_TYPE: "anthropic",
        COPILOT_PROVIDER_BASE_URL: origin,
        COPILOT_PROVIDER_API_KEY: DUMMY_KEY,
        COPILOT_MODEL: "claude-sonnet-5-6",
      },
    }),
  },
} satisfies Record<string, Agent>;

export type AgentName = keyof typeof AGENTS;

/** Resolves to its program. The first call on a machine downloads it, so make that in a hook with a long timeout. */
export async function installAgent(name: AgentName): Promise<string> {
  const pinned = AGENTS[name].package;
  const folder = await installOnce(`${name}-${pinned.split("@").at(-1)}`, (prefix) =>
    execSync(`npm install --prefix "${prefix}" --no-audit --no-fund --loglevel=error ${pinned}`),
  );
  return join(folder, "node_modules", ".bin", name);
}

/**
 * With `env` laid over the repository's own, the command `name` is the pinned agent, talking to the server at `serverUrl`.
 * Where the system allows it, that server is all that the agent can reach. Needs a POSIX shell.
 */
export async function confineAgent(name: AgentName, repo: Repo, serverUrl: string) {
  const program = await installAgent(name);
  const { origin, port } = new URL(serverUrl);
  const { env, args = [], homeFiles = {} } = (AGENTS[name] as Agent).point(origin);
  for (const [name, settings] of Object.entries(homeFiles)) {
    const path = join(repo.home, name);
    // Our hooks may be there already.
    const present = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
    writeAtomically(path, JSON.stringify({ ...present, ...settings }));
  }
  const network = await isolateNetwork(Number(port));

  const bin = tempFolder();
  const words = [...network.prefix, program, ...args].map((word) => `'${word.replaceAll("'", `'\\''`)}'`);
  // With exec, a signal reaches the agent itself.
  writeFileSync(join(bin, name), `#!/bin/sh\nexec ${words.join(" ")} "$@"\n`, { mode: 0o755 });
  return { env: { ...env, PATH: bin + delimiter + process.env.PATH }, stop: network.stop };
}
