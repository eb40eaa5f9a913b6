import { setPriority, constants } from "node:os";
import { parentPort } from "node:worker_threads";
import { maskOf } from "./mask";

// On Linux this lowers the thread alone, so colours never take a core from the next write.
if (process.platform === "linux") {
  setPriority(constants.priority.PRIORITY_LOW);
}

parentPort?.on("message", ({ path, text }: { path: string; text: string }) => {
  parentPort?.postMessage(maskOf(path, text));
});
