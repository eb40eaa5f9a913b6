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
  const [folder, ...ports] = process.argv.slice(1);
  const relay = (port, listening) => net
    .createServer((inner) => pipeline(inner, net.connect(folder + "/" + port), inner, () => {}))
    .listen(Number(port), "127.0.0.1", listening);
  Promise.all(ports.map((port) => new Promise((listening) => relay(port, listening)))).then(() => console.log("ready"));
  process.stdin.on("end", () => process.exit()).resume();
`;

/**
 * A network with nothing in it but this process's loopback `ports`, relayed through socket files.
 * A command that starts with `prefix` runs there. On a system without network namespaces, the prefix is empty.
 */
export async function isolateNetwork(...ports: number[]): Promise<{ prefix: string[]; stop(): void }> {
  if (spawnSync("unshare", [...UNSHARE, "nsenter", "--version"]).status !== 0) {
    return { prefix: [], stop() {} };
  }
  const folder = tempFolder();
  const outside = ports.map((port) =>
    createServer((outer) => pipeline(outer, connect(port, "127.0.0.1"), outer, () => {})).listen(
      join(folder, `${port}`),
    ),
  );
  const inside = spawn("unshare", [...UNSHARE, process.execPath, "-e", RELAY, folder, ...ports.map(String)]);
  await once(inside.stdout, "data");
  return {
    prefix: ["nsenter", `--target=${inside.pid}`, "--user", "--net", "--preserve-credentials"],
    stop() {
      inside.stdin.end();
      outside.forEach((server) => server.close());
    },
  };
}
