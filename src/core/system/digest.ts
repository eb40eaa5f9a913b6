import { hash } from "node:crypto";

/** 128 bits that stand for `parts`. Dismissals store these, so the recipe must never change. */
export function digest(...parts: unknown[]): string {
  return hash("sha256", JSON.stringify(parts)).slice(0, 32);
}
