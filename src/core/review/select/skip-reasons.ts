import { t } from "@vscode/l10n";
import { MAX_FILE_BYTES } from "../../git/content/read";

/** Why a file's content is not reviewed. */
export const SKIP_REASONS = {
  settings: () => t`Kanzaki's own settings`,
  ignored: () => t`listed in .kanzaki/ignore`,
  symlink: () => t`symbolic link`,
  submodule: () => t`submodule`,
  secret: () => t`secret file: only pattern rules read it`,
  binary: () => t`binary file`,
  lock: () => t`lock file`,
  generated: () => t`generated file`,
  minified: () => t`minified file`,
  oversized: () => t`larger than ${MAX_FILE_BYTES / 1e6} MB`,
  unreadable: () => t`it could not be opened`,
  "not-fetched": () => t`it is in Git LFS, and has not been fetched`,
  merged: () => t`every line comes from a parent of the merge`,
  "no-rule": () => t`no rule applies`,
};

export type SkipReason = keyof typeof SKIP_REASONS;
