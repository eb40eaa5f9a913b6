// Stored JSON is `{ "version": 1, ... }`, and later releases must read it. Hooks load this, so it stays light.
import { existsSync } from "node:fs";
import { t } from "@vscode/l10n";
import { KanzakiError } from "../system/error";
import { readIfPresent } from "../system/files";
import { parseJson, type Shape } from "../system/json";
import { writeAtomically } from "./write";

export const STORE_VERSION = 1;

/** One private file. Where several processes change it, they hold its lock. */
export class JsonStore<Value extends object> {
  constructor(
    readonly path: string,
    private readonly shape: Shape<Value>,
    /** For a value that JSON cannot hold as it is. */
    private readonly encode: (value: Value) => object = (value) => value,
  ) {}

  /** Nothing when it is missing, damaged or from a newer release. */
  read(): Value | undefined {
    return parseVersioned(readIfPresent(this.path)?.toString() ?? "", this.shape);
  }

  /** For data that must never be written over. `empty` stands for a missing file. */
  readOrRefuse(empty: Value): Value {
    const value = existsSync(this.path) ? this.read() : empty;
    if (!value) {
      throw new KanzakiError(
        "bad-input",
        t`${this.path} is damaged or from a newer Kanzaki. Update Kanzaki, or move the file away to start afresh.`,
      );
    }
    return value;
  }

  write(value: Value, options?: { fsync: boolean }): void {
    writeAtomically(this.path, formatVersioned(this.encode(value)), { private: true, ...options });
  }
}

export function formatVersioned(value: object, indentation?: number): string {
  return JSON.stringify({ version: STORE_VERSION, ...value }, null, indentation);
}

export function parseVersioned<Value>(text: string, shape: Shape<Value>): Value | undefined {
  return parseJson(text, {
    parse(data) {
      const { version, ...fields } = data as { version: unknown };
      return version === STORE_VERSION ? shape.parse(fields) : undefined;
    },
  });
}
