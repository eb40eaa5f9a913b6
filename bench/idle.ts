import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const IDLE_SECONDS = 10;

/** What a process and its children use while nothing happens. Linux only. */
export async function idleCost(pid: number | string): Promise<string> {
  // These fields count hundredths of a second.
  const cpuMs = () =>
    readFileSync(`/proc/${pid}/stat`, "utf8")
      .split(" ")
      .slice(13, 17)
      .reduce((sum, it) => sum + 10 * +it, 0);
  // V8 tidies its heap for a while after work.
  await sleep(30_000);
  const before = cpuMs();
  await sleep(IDLE_SECONDS * 1000);
  const memory = /VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))![1];
  return `${cpuMs() - before} ms of CPU in ${IDLE_SECONDS} s, with ${Math.round(+memory / 1024)} MB`;
}
