// Read-only copies of the code that a review read, for when the working tree does not have it.
import { posix } from "node:path";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Finding } from "../../core/review/result";
import type { Repositories } from "../repositories";
import type { EditorReview } from "../results";
import { openAt, uriOf } from "../uris";
import type { CoreThread } from "../worker/thread";

/** It is in package.json too. */
export const REVIEWED_SCHEME = "kanzaki-reviewed";

/** The query of a copy's URI. It names fixed content, so a tab outlasts its review. */
interface Copy {
  root: string;
  path: string;
  /** As git names it. Without one, the copy is empty. */
  object: string | undefined;
  /** Shown after the file's name. */
  label: string;
}

export function registerReviewedCode({ repositories, thread }: { repositories: Repositories; thread: CoreThread }) {
  return vscode.workspace.registerTextDocumentContentProvider(REVIEWED_SCHEME, {
    provideTextDocumentContent({ query }) {
      const { root, path, object } = JSON.parse(query) as Copy;
      const repository = repositories.repositoryAt(root);
      if (!repository) {
        throw new Error(t`${root} is not open as a repository.`);
      }
      return object === undefined ? "" : thread.run("readObject", { repository, path, object });
    },
  });
}

/** Whether the file on disk has nothing to do with the finding, even if there is one. */
export function needsCopy({ fingerprint }: EditorReview, { entry }: Finding): boolean {
  return entry?.status === "deleted" || fingerprint?.otherCommit !== undefined;
}

/** The finding's file as it was reviewed. Nothing if that was only ever on disk. */
export function copyFor(state: EditorReview, { path, entry }: Finding): vscode.Uri | undefined {
  const { root } = state;
  if (path === undefined) {
    return undefined;
  }
  if (entry?.status === "deleted") {
    return uriOfCopy({ root, path, object: entry.before, label: t`deleted` });
  }
  const object = objectInOtherCommit(state, path) ?? entry?.after;
  return object === undefined ? undefined : uriOfCopy({ root, path, object, label: t`as reviewed` });
}

/** The finding's file in a past commit, or just before it if the commit deleted the file. */
export function uriInCommit(root: string, { path, entry }: Finding, commit: string): vscode.Uri | undefined {
  const object = entry?.status === "deleted" ? entry.before : (entry?.after ?? `${commit}:${path ?? ""}`);
  return path === undefined ? undefined : uriOfCopy({ root, path, object, label: commit });
}

export function uriOfEvidence(state: EditorReview, path: string): vscode.Uri {
  const { root } = state;
  const object = objectInOtherCommit(state, path);
  return object === undefined ? uriOf(root, path) : uriOfCopy({ root, path, object, label: t`as reviewed` });
}

/** Opens a copy as the diff that was reviewed. A deleted file has only one side. */
export function openCopy(uri: vscode.Uri, { entry }: Finding, { line, character }: vscode.Position): vscode.Command {
  if (!entry || entry.status === "deleted" || entry.status === "present") {
    return openAt(uri, line + 1, character + 1);
  }
  const copy = JSON.parse(uri.query) as Copy;
  const before = uriOfCopy({ ...copy, object: entry.before, label: t`before the change` });
  const title = `${posix.basename(copy.path)} (${copy.label})`;
  const selection = new vscode.Range(line, character, line, character);
  return { title: "", command: "vscode.diff", arguments: [before, uri, title, { selection }] };
}

/** The file in the working tree that a copy stands for. Any other URI stays as it is. */
export function withoutCopy(uri: vscode.Uri): vscode.Uri {
  return uri.scheme === REVIEWED_SCHEME ? uri.with({ scheme: "file", query: "" }) : uri;
}

function objectInOtherCommit({ fingerprint }: EditorReview, path: string): string | undefined {
  return fingerprint?.otherCommit && `${fingerprint.otherCommit}:${path}`;
}

function uriOfCopy(copy: Copy): vscode.Uri {
  return uriOf(copy.root, copy.path).with({ scheme: REVIEWED_SCHEME, query: JSON.stringify(copy) });
}
