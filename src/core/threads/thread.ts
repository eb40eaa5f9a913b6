import { setTimeout as sleep } from "node:timers/promises";
import { Worker, type WorkerOptions } from "node:worker_threads";
import type { Connection, Context, Job } from "./connection";

/** How long cancelled jobs have to end their requests and programs. */
const GRACE_MS = 1000;

/** What a job takes beside its input. The caller need not give a signal. */
type ContextOf<Called extends Job> = Context &
  (Parameters<Called> extends [unknown, infer Own] ? Omit<Own, "signal"> : unknown);

export interface ThreadOptions extends WorkerOptions {
  /** Called when the thread dies. The jobs that were running reject with what it returns. */
  onCrash?: (cause: Error) => Error;
}

/** A worker thread whose script calls `serve(jobs)`. It starts at the first job, and again after a stop or a crash. */
export class Thread<Jobs extends Record<keyof Jobs, Job>> {
  private current: { worker: Worker; connection: Connection } | undefined;

  constructor(
    private readonly script: string,
    private readonly options: ThreadOptions = {},
  ) {}

  async run<Name extends keyof Jobs & string>(
    name: Name,
    input: Parameters<Jobs[Name]>[0],
    context?: ContextOf<Jobs[Name]>,
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    // Loaded late, because the extension creates its thread during activation.
    const { Connection } = await import("./connection");
    if (!this.current) {
      const worker = new Worker(this.script, this.options);
      this.current = { worker, connection: new Connection(worker) };
      this.closeOnExit(this.current);
    }
    return (await this.current.connection.call(name, input, context)) as Awaited<ReturnType<Jobs[Name]>>;
  }

  async stop(): Promise<void> {
    const { current } = this;
    this.current = undefined;
    if (current) {
      await Promise.race([current.connection.whenIdle(), sleep(GRACE_MS, undefined, { ref: false })]);
      await current.worker.terminate();
    }
  }

  private closeOnExit({ worker, connection }: NonNullable<typeof this.current>): void {
    const close = (cause: Error) => {
      const isCrash = this.current?.worker === worker;
      if (isCrash) {
        this.current = undefined;
      }
      connection.close((isCrash ? this.options.onCrash?.(cause) : undefined) ?? cause);
    };
    worker.on("error", close).on("exit", (code) => close(new Error(`The thread ended with exit code ${code}.`)));
  }
}
