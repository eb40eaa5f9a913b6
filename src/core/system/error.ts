import { t } from "@vscode/l10n";

/** The editor and the commands choose their next step by this, such as a button that creates the rules file. */
export type ErrorCode =
  | "bad-input"
  | "busy"
  | "git-failed"
  | "model-failed"
  | "no-repository"
  | "no-rules"
  | "rules-format"
  | "too-large"
  | "unsafe-path";

/** A refusal that the user can act on. Its message names the cause and the next step. */
export class KanzakiError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

const noRoom = (path: string) => t`There is no room to write ${path}. Free some disk space, and try again.`;
const noAccess = (path: string) =>
  t`Access to ${path} was denied. Check its permissions and its folder's, and try again.`;
const inTheWay = (path: string) => t`A file stands where ${path} needs a folder. Move that file away, and try again.`;

/** What the system's own codes mean for the user. */
const FILE_FAILURES: Partial<Record<string, (path: string) => string>> = {
  ENOSPC: noRoom,
  EDQUOT: noRoom,
  EFBIG: noRoom,
  EACCES: noAccess,
  EPERM: noAccess,
  ENOTDIR: inTheWay,
  EEXIST: inTheWay,
  EROFS: (path) => t`${path} is on a read-only file system. Make it writable, or work in a copy that is.`,
  EBUSY: (path) => t`Another program is using ${path}. Close it there, and try again.`,
  EISDIR: (path) => t`${path} is a folder, where a file should be. Move it away, and try again.`,
  ELOOP: (path) => t`${path} is a link that cannot be followed. Remove or repair it, and try again.`,
};

/** What to tell the user. For a failure of the file system, that is its cause and the next step. */
export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) {
    return String(error);
  }
  const { code = "", path, syscall } = error as NodeJS.ErrnoException;
  // Node 20 reports this in place of the cause when it makes several folders at once.
  if (path && code === "ENOENT" && syscall === "mkdir") {
    return t`${path} could not be created. Check that its disk is writable and has room, and try again.`;
  }
  return (path && FILE_FAILURES[code]?.(path)) ?? error.message;
}

/** Whether a failed system call ended with one of `codes`, such as "ENOENT". */
export function hasErrno(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && "code" in error && codes.includes(String(error.code));
}

/** A full disk, or an agent's sandbox. */
export function isUnwritable(error: unknown): boolean {
  return hasErrno(error, "ENOSPC", "EDQUOT", "EFBIG", "EROFS", "EACCES", "EPERM");
}

/** Sets `path` on any error. Node names no path for an open file, and the wrong one for a temporary file. */
export function withErrorPath<Value>(path: string, action: () => Value): Value {
  try {
    return action();
  } catch (error) {
    throw Object.assign(error as Error, { path });
  }
}
