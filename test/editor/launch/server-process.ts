import { type ChildProcessWithoutNullStreams, execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Profile } from "./profile";
import type { Command } from "./provide-code-server";

export interface Server {
  /** Such as `127.0.0.1:49152`. */
  host: string;
  stop(): Promise<void>;
}

const serverFlags = [
  "--auth=none",
  "--bind-addr=127.0.0.1:0",
  "--disable-telemetry",
  "--disable-update-check",
  "--disable-proxy",
  "--disable-getting-started-override",
  "--ignore-last-opened",
];

export async function installExtension(command: Command, profile: Profile, vsix: string): Promise<void> {
  const { program, args, env } = invocation(command, profile);
  await promisify(execFile)(program, [...args, "--install-extension", vsix], { env });
}

export async function startServer(command: Command, profile: Profile): Promise<Server> {
  const { program, args, env } = invocation(command, profile);
  const server = spawn(program, [...args, ...serverFlags], { env, cwd: profile.root });
  const host = await announcedHost(server);
  return { host, stop: () => stop(server) };
}

/** The extension host would outlive the server by seconds, and write to a profile that is being removed. */
async function stop(server: ChildProcessWithoutNullStreams): Promise<void> {
  if (server.exitCode !== null || server.signalCode !== null) return;

  spawnSync("sh", ["-c", `kill -KILL ${withDescendants(String(server.pid)).join(" ")}`]);
  await once(server, "exit");
}

function withDescendants(pid: string): string[] {
  const children = spawnSync("pgrep", ["-P", pid], { encoding: "utf8" }).stdout?.match(/\d+/g) ?? [];
  return [pid, ...children.flatMap(withDescendants)];
}

function invocation([program, ...args]: Command, profile: Profile) {
  return {
    program,
    args: [...args, `--config=${join(profile.root, "config.yaml")}`, ...profile.args],
    env: { ...profile.env, EXTENSIONS_GALLERY: "{}" },
  };
}

function announcedHost(server: ChildProcessWithoutNullStreams): Promise<string> {
  return new Promise((resolve, reject) => {
    let output = "";
    const read = (chunk: Buffer) => {
      output += chunk;
      const host = /listening on http:\/\/([\d.:]+)\//.exec(output)?.[1];
      if (host) resolve(host);
    };
    server.stdout.on("data", read);
    server.stderr.on("data", read);
    server.on("error", reject);
    server.on("close", () => reject(new Error(`code-server stopped before it listened:\n${output}`)));
  });
}
