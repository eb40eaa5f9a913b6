import { Worker } from "node:worker_threads";
import * as vscode from "vscode";
import type { CallOptions } from "./call";
import type { Jobs } from "./jobs";

type Output<Name extends keyof Jobs> = Awaited<ReturnType<Jobs[Name]>>;

/**
 * Runs core on a thread of its own, started at the first job. All extensions share the host's thread, and a large
 * change would hold it for seconds.
 */
export class CoreThread implements vscode.Disposable {
  private worker: Worker | undefined;

  constructor(
    private readonly script: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  async run<Name extends keyof Jobs>(
    name: Name,
    input: Parameters<Jobs[Name]>[0],
    options: CallOptions = {},
  ): Promise<Output<Name>> {
    const { call } = await import("./call");
    return call<Output<Name>>((this.worker ??= this.start()), name, input, options);
  }

  dispose(): void {
    void this.worker?.terminate();
    this.worker = undefined;
  }

  private start(): Worker {
    const worker = new Worker(this.script, { workerData: vscode.l10n.bundle });
    // The next job starts another, and may come between the error and the exit.
    const forget = (cause: string) => {
      if (this.worker === worker) {
        this.worker = undefined;
        this.log.error(`The core thread stopped: ${cause}`);
      }
    };
    return worker
      .on("error", (error) => forget(error.stack ?? error.message))
      .on("exit", (code) => forget(`exit code ${code}`));
  }
}
