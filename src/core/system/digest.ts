import { hash } from "node:crypto";

/** A 128-bit hash of `parts`. Dismissals store these, so it must never change. */
export function digest(...parts: unknown[]): string {
  return hash("sha256", JSON.stringify(parts)).slice(0, 32);
}
