import assert from "node:assert/strict";
import { once } from "node:events";
import { MessageChannel } from "node:worker_threads";
import { ModelError } from "../../../src/core/models/model";
import { Connection, type Job } from "../../../src/core/threads/connection";

describe("a call to another thread", () => {
  let channel: MessageChannel;
  beforeEach(() => (channel = new MessageChannel()));
  afterEach(() => channel.port1.close());

  function connectTo(job: Job): Connection {
    new Connection(channel.port2, { job });
    return new Connection(channel.port1);
  }

  /** A callback that waits until it is cancelled. */
  function waiting() {
    let start!: (signal: AbortSignal) => void;
    const started = new Promise<AbortSignal>((resolve) => (start = resolve));
    const wait = (_: unknown, { signal }: { signal: AbortSignal }) => (start(signal), once(signal, "abort"));
    return { wait, started };
  }

  it("runs the caller's callbacks in order, before it resolves", async () => {
    const heard: number[] = [];
    const connection = connectTo(async (input: number, { tell, double }: any) => {
      const output = await double(input);
      [1, 2].forEach((it) => tell(it));
      return output;
    });
    const context = { signal: undefined, tell: (it: number) => heard.push(it), double: (it: number) => 2 * it };
    assert.deepEqual([await connection.call("job", 21, context), heard], [42, [1, 2]]);
  });

  it("keeps the class and the fields of an error, there and back", async () => {
    const connection = connectTo((_: unknown, { ask }: any) => ask());
    const context = { signal: undefined, ask: () => Promise.reject(new ModelError("transient", "Busy.", 7)) };
    const error = await connection.call("job", undefined, context).catch((it) => it);
    assert.ok(error instanceof ModelError);
    assert.deepEqual(
      [error.code, error.kind, error.message, error.retryAfterSeconds],
      ["model-failed", "transient", "Busy.", 7],
    );
  });

  it("rejects when it is cancelled, and the job's own calls are cancelled in turn", async () => {
    const cancellation = new AbortController();
    const { wait, started } = waiting();
    const connection = connectTo((_: unknown, { signal, wait }: any) => wait(undefined, { signal }));
    const context = { signal: cancellation.signal, wait };
    const call = connection.call("job", undefined, context);
    const inner = await started;

    cancellation.abort();
    await assert.rejects(call, { name: "AbortError" });
    await connection.whenIdle();
    assert.ok(inner.aborted);
  });

  it("rejects when the thread is gone, and cancels what that thread asked for", async () => {
    const { wait, started } = waiting();
    const connection = connectTo((_: unknown, { wait }: any) => wait());
    const context = { signal: undefined, wait };
    const call = connection.call("job", undefined, context);
    const inner = await started;

    connection.close(new Error("It crashed."));
    await assert.rejects(call, /It crashed/);
    assert.ok(inner.aborted);
  });
});
