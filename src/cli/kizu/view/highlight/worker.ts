import { constants, getPriority, setPriority } from "node:os";
import { parentPort } from "node:worker_threads";
import { maskOf } from "./mask";

// On Linux this lowers the thread alone, so that colours give way to the next write.
if (process.platform === "linux") {
  setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
}

parentPort?.on("message", ({ path, text }: { path: string; text: string }) => {
  parentPort?.postMessage(maskOf(path, text));
});
