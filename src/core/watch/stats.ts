import { lstatSync, type Stats } from "node:fs";

/** Nothing for a path that is missing or closed to us: neither may stop a view of the others. */
export function statsAt(absolute: string): Stats | undefined {
  try {
    return lstatSync(absolute);
  } catch {
    return undefined;
  }
}
