// Calls between two threads. birpc carries the messages. This adds cancelling, callbacks, and errors that keep their code.
import type { MessagePort, Worker } from "node:worker_threads";
import { createBirpc } from "birpc";
import { fromPlainError, toPlainError, type PlainError } from "./plain-error";

/**
 * A function that the other thread can call. Its input and its output are plain data. Its context has the caller's
 * signal and callbacks, and each callback is such a function too.
 */
export type Job = (input: never, context: never) => unknown;

export interface Context {
  signal?: AbortSignal;
}

interface Request {
  id: number;
  /** For a callback: the id of the call that it was given to. */
  parentId?: number;
  name: string;
  input: unknown;
  callbackNames: string[];
}

interface Remote {
  run(request: Request): Promise<{ output: unknown } | { error: PlainError }>;
  cancel(id: number): void;
}

export class Connection {
  private lastId = 0;
  /** The callbacks of the calls that this side waits for. */
  private readonly callbacks = new Map<number, Record<string, Job>>();
  /** The calls that this side is answering. */
  private readonly running = new Map<number, AbortController>();
  private readonly replies = new Set<Promise<unknown>>();
  private readonly remote;

  constructor(
    port: MessagePort | Worker,
    private readonly jobs: Record<string, Job> = {},
  ) {
    const local: Remote = { run: (request) => this.answer(request), cancel: (id) => this.running.get(id)?.abort() };
    this.remote = createBirpc<Remote, Remote>(local, {
      post: (message) => port.postMessage(message),
      on: (listener) => void port.on("message", listener),
      eventNames: ["cancel"],
      // The default would give up on a review after a minute.
      timeout: -1,
    });
  }

  /** Rejects as soon as it is cancelled, even if the other thread is busy. */
  call(name: string, input: unknown, { signal, ...rest }: Context = {}, parentId?: number): Promise<unknown> {
    const id = ++this.lastId;
    const callbacks = Object.entries(rest).filter((entry): entry is [string, Job] => typeof entry[1] === "function");
    let cancel = () => {};

    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      cancel = () => {
        reject(signal?.reason as Error);
        this.remote.cancel(id).catch(reject);
      };
      signal?.addEventListener("abort", cancel);
      this.callbacks.set(id, Object.fromEntries(callbacks));

      const reply = this.remote
        .run({ id, parentId, name, input, callbackNames: callbacks.map(([it]) => it) })
        .then((it) => ("error" in it ? reject(fromPlainError(it.error)) : resolve(it.output)), reject)
        .finally(() => this.replies.delete(reply));
      this.replies.add(reply);
    }).finally(() => {
      signal?.removeEventListener("abort", cancel);
      this.callbacks.delete(id);
    });
  }

  /** Resolves when the other thread has finished every call, the cancelled ones too. */
  async whenIdle(): Promise<void> {
    await Promise.all(this.replies);
  }

  /** For when the other thread is gone. Calls to it reject with `error`, and calls from it are cancelled. */
  close(error: Error): void {
    this.remote.$close(error);
    this.running.forEach((cancellation) => cancellation.abort());
  }

  private async answer({ id, parentId, name, input, callbackNames }: Request): ReturnType<Remote["run"]> {
    const cancellation = new AbortController();
    const callbacks = Object.fromEntries(callbackNames.map((it) => [it, this.callbackFor(id, it)]));
    this.running.set(id, cancellation);
    try {
      const job = (parentId === undefined ? this.jobs : this.callbacks.get(parentId))?.[name];
      if (!job) {
        throw new Error(`${name} is unknown, or the call that it belongs to has ended.`);
      }
      return { output: await job(input as never, { ...callbacks, signal: cancellation.signal } as never) };
    } catch (error) {
      return { error: toPlainError(error) };
    } finally {
      this.running.delete(id);
    }
  }

  private callbackFor(parentId: number, name: string) {
    return (input: unknown, context?: Context) => {
      const output = this.call(name, input, context, parentId);
      // Nobody awaits a callback such as `onProgress`, and an unhandled rejection would end the thread.
      output.catch(() => undefined);
      return output;
    };
  }
}
