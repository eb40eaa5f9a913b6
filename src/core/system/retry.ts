import { hasErrno } from "./error";

/** Runs `action` again after each wait, while it fails with one of `codes`. The waits block the thread. */
export function retryWhile(codes: string[], [wait, ...later]: number[], action: () => void): void {
  try {
    action();
  } catch (error) {
    if (wait === undefined || !hasErrno(error, ...codes)) {
      throw error;
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, wait);
    retryWhile(codes, later, action);
  }
}
