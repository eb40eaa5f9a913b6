import { t } from "@vscode/l10n";
import type { Scar } from "../../core/scars";
import type { ScarKind } from "../../core/scars/marker";

export const APPEARANCE: Record<ScarKind, { icon: string; color: string; name: () => string }> = {
  ask: { icon: "question", color: "editorInfo.foreground", name: () => t`Question` },
  reject: { icon: "discard", color: "editorError.foreground", name: () => t`Rejection` },
  free: { icon: "comment", color: "editorWarning.foreground", name: () => t`Comment` },
};

/** Where a scar is drawn: on its comment, or on the line that it points at if it has no comment. */
export function shownLine({ comment, line }: Scar): number {
  return comment?.line ?? line;
}

/** Facts about a scar that the user cannot read from its comment. */
export function notesOn({ origin, comment, isErased }: Scar): string[] {
  const origins = { user: [], commit: [t`came with a commit`], agent: [t`written by an agent`] };
  return [...origins[origin], ...(comment ? [] : [isErased ? t`its comment was erased` : t`kept beside the file`])];
}
