import { KanzakiError } from "../system/error";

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
  | "invalid-pattern"
  | "unknown-tag"
  | "conflicting-tags"
  | "unclosed-block";

/** A format error. Lines and columns count from 1, and `endColumn` is the first one after it. */
export interface Problem {
  code: ProblemCode;
  line: number;
  column: number;
  endColumn: number;
  /** What is wrong, then how to fix it. */
  message: string;
}

/** Records a problem on the line being read, between two offsets. */
export type Report = (code: ProblemCode, start: number, end: number, message: string) => void;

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
