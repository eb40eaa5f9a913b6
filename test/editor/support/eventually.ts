import { setTimeout as sleep } from "node:timers/promises";

/** Repeats the assertion until it holds, and returns its value. After the time limit, throws its last failure. */
export async function eventually<T>(assertion: () => T | PromiseLike<T>, timeoutMs = 15_000): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    try {
      return await assertion();
    } catch (error) {
      if (Date.now() >= deadline) throw error;
      await sleep(25);
    }
  }
}
