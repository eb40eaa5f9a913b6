import { KanzakiError } from "../../system/error";

/** Stable: documented in docs/rules.md, and quick fixes key on them. */
export type ProblemCode =
  | "unbalanced-heading"
  | "empty-globs"
  | "empty-rule"
  | "missing-text"
  | "unknown-severity"
  | "unclosed-state"
  | "empty-state"
  | "invalid-checkbox"
  | "duplicate-rule"
  | "invalid-glob"
  | "invalid-pattern"
  | "unknown-tag"
  | "conflicting-tags"
  | "unclosed-block";

/** A piece of one line. Lines and columns count from 1, and `endColumn` is the first one after it. */
export interface SourceRange {
  line: number;
  column: number;
  endColumn: number;
}

/** A format error. */
export interface Problem extends SourceRange {
  code: ProblemCode;
  /** What is wrong, then how to fix it. */
  message: string;
}

export class RulesFormatError extends KanzakiError {
  constructor(readonly problems: (Problem & { path: string })[]) {
    super(
      "rules-format",
      problems
        .map(({ path, line, column, code, message }) => `${path}:${line}:${column}  ${message} [${code}]`)
        .join("\n"),
    );
  }
}
