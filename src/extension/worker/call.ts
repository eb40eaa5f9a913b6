// One call from a thread to another, over a channel of its own. Closing the channel cancels the call.
import { MessageChannel, type MessagePort } from "node:worker_threads";
import { t } from "@vscode/l10n";
import { ModelError, type FailureKind } from "../../core/models/model";
import { KanzakiError, messageOf, type ErrorCode } from "../../core/system/error";
import { pack, unpack } from "./pack";

/** A call, or a notice when it has no port to answer on. */
export interface Request {
  name: string;
  input: unknown;
  port?: MessagePort;
}

interface Failure {
  message: string;
  stack?: string;
  code?: ErrorCode;
  kind?: FailureKind;
}

type Message = Request | { output: unknown } | { failure: Failure };

export interface Caller {
  signal: AbortSignal;
  notify(name: string, input?: unknown): void;
  call<Output>(name: string, input: unknown, options: CallOptions): Promise<Output>;
}

export type Handlers = Record<string, (input: never, caller: Caller) => unknown>;

export interface CallOptions {
  signal?: AbortSignal;
  /** For what the other side asks or tells while it works. */
  handlers?: Handlers;
}

type Receiver = Pick<MessagePort, "postMessage">;

export function call<Output>(to: Receiver, name: string, input: unknown, { signal, handlers = {} }: CallOptions) {
  const { port1, port2 } = new MessageChannel();
  const close = () => port1.close();
  return new Promise<Output>((resolve, reject) => {
    signal?.throwIfAborted();
    signal?.addEventListener("abort", close);
    port1.on("close", () => reject(signal?.aborted ? (signal.reason as Error) : threadDied()));
    port1.on("message", (message: Message) => {
      if ("output" in message) {
        resolve(unpack(message.output) as Output);
      } else if ("failure" in message) {
        reject(errorOf(message.failure));
      } else if (!signal?.aborted) {
        void answer(message, handlers);
      }
    });
    to.postMessage({ name, input: pack(input), port: port2 }, [port2]);
  }).finally(() => {
    signal?.removeEventListener("abort", close);
    close();
  });
}

export async function answer({ name, input, port }: Request, handlers: Handlers): Promise<void> {
  const cancellation = new AbortController();
  port?.on("close", () => cancellation.abort());
  const caller: Caller = {
    signal: cancellation.signal,
    notify: (notice, content) => port?.postMessage({ name: notice, input: pack(content) }),
    call: (...request) => call(port as MessagePort, ...request),
  };

  try {
    const output = await handlers[name]?.(unpack(input) as never, caller);
    port?.postMessage({ output: pack(output) });
  } catch (error) {
    const isOurs = error instanceof KanzakiError;
    const details = isOurs ? Object.entries(error) : [["stack", error instanceof Error ? error.stack : undefined]];
    port?.postMessage({ failure: { ...Object.fromEntries(details), message: messageOf(error) } as Failure });
  }
}

function threadDied(): Error {
  return new Error(
    t`Kanzaki's background thread stopped, and Kanzaki: Show Log says why. Try again. If it stops again, reload the window.`,
  );
}

/** A message keeps neither the class of an error nor its fields. */
function errorOf(failure: Failure): Error {
  const { message, code, kind } = failure;
  const error = kind ? new ModelError(kind, message) : code ? new KanzakiError(code, message) : new Error(message);
  return Object.assign(error, failure);
}
