import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { tempFolder } from "./repo";

const UNSHARE = [
  "--map-root-user",
  "--net",
  "sh",
  "-c",
  'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"',
  "-",
];

/** Runs inside. It ends with its standard input, so it never outlives the tests. */
const RELAY = `
  const [net, { pipeline }] = [require("net"), require("stream")];
  const [socket, port] = process.argv.slice(1);
  net
    .createServer((inner) => pipeline(inner, net.connect(socket), inner, () => {}))
    .listen(Number(port), "127.0.0.1", () => console.log("ready"));
  process.stdin.on("end", () => process.exit()).resume();
`;

/**
 * A network with nothing in it but this process's loopback `port`, relayed through a socket file.
 * A command that starts with `prefix` runs there. On a system without network namespaces, the prefix is empty.
 */
export async function isolateNetwork(port: number): Promise<{ prefix: string[]; stop(): void }> {
  if (spawnSync("unshare", [...UNSHARE, "nsenter", "--version"]).status !== 0) {
    return { prefix: [], stop() {} };
  }
  const socket = join(tempFolder(), "relay");
  const outside = createServer((outer) => pipeline(outer, connect(port, "127.0.0.1"), outer, () => {})).listen(socket);
  const inside = spawn("unshare", [...UNSHARE, process.execPath, "-e", RELAY, socket, String(port)]);
  await once(inside.stdout, "data");
  return {
    prefix: ["nsenter", `--target=${inside.pid}`, "--user", "--net", "--preserve-credentials"],
    stop() {
      inside.stdin.end();
      outside.close();
    },
  };
}
