import { parentPort } from "node:worker_threads";
import { Connection, type Job } from "./connection";

/** For the script of a `Thread`: answers its calls with `jobs`. */
export function serve(jobs: Record<string, Job>): void {
  if (parentPort) {
    new Connection(parentPort, jobs);
  }
}
