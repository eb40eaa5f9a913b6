/** Hosts key their next step on this, such as a button that creates the rules file. */
export type ErrorCode =
  "bad-input" | "busy" | "git-failed" | "no-repository" | "no-rules" | "rules-format" | "too-large" | "unsafe-path";

/** A refusal that the user can act on. Its message names the cause and the next step. */
export class KanzakiError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whether a failed system call ended with one of `codes`, such as "ENOENT". */
export function hasErrno(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && "code" in error && codes.includes(String(error.code));
}
