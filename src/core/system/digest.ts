import { createHash } from "node:crypto";

/** 128 bits that stand for `parts`. Dismissals store these, so the recipe must never change. */
export function digest(...parts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 32);
}
