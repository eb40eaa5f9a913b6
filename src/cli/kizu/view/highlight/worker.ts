import { parentPort } from "node:worker_threads";
import { maskOf } from "./mask";

parentPort?.on("message", ({ path, text }: { path: string; text: string }) => {
  parentPort?.postMessage(maskOf(path, text));
});
