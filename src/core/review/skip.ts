import { posix } from "node:path";
import { t } from "@vscode/l10n";
import type { Side } from "../git/diff";
import type { Entry } from "../git/entry";
import { MAX_FILE_BYTES } from "../git/content";
import { isChanged, type Line } from "../git/lines";
import type { Checklist } from "../rules/checklist";
import { globTest } from "../rules/globs";
import { isEncryptingFilter, isSecretPath } from "../system/secrets";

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
  merged: () => t`every line comes from a parent of the merge`,
  "no-rule": () => t`no rule applies`,
};

export type SkipReason = keyof typeof SKIP_REASONS;

/** The attributes that can skip a file. A filter hides a secret only on disk, where it must hold even if `distrusted`. */
export function attributeNames(side: Side, distrusted = false): string[] {
  return [...(distrusted ? [] : ["linguist-generated", "diff"]), ...(side === "disk" ? ["filter"] : [])];
}

const SETTINGS = /(^|\/)\.kanzaki\/(rules\.md|ignore|\.gitignore|dismissals\/\w+\.json|reviews\/[\dT-]+\.md)$/;
const SCRIPT_OR_STYLE = /\.([cm]?js|css)$/i;
const NAMES: [SkipReason, RegExp][] = [
  ["binary", /\.(png|jpe?g|gif|webp|avif|heic|ico|bmp|tiff?|psd|pdf|docx?|xlsx?|pptx?|woff2?|[ot]tf|eot)$/i],
  ["binary", /\.(mp[34]|m4a|mov|webm|avi|wav|flac|ogg|zip|t?gz|bz2|xz|zst|7z|jar|class|pyc|wasm|exe|dll|so|dylib)$/i],
  ["lock", /\.lock[b]?$|\.lockfile$|(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum)$/i],
  ["lock", /(^|\/)(packages\.lock\.json|Package\.resolved|\.terraform\.lock\.hcl)$/],
  ["minified", /[.-]min\.([cm]?js|css)$/i],
  [
    "generated",
    /\.([cm]?js|css|d\.ts)\.map$|\.generated\.\w+$|\.(pb\.(go|cc|h)|g\.dart|designer\.cs)$|_pb2(_grpc)?\.pyi?$/i,
  ],
  ["generated", /(^|\/)(node_modules\/|\.yarn\/(releases|plugins|sdks)\/|\.pnp\.[\w.]+$)/],
];

type Attributes = Record<string, string> | undefined;

function isSettings(path: string, checklist: Checklist): boolean {
  return SETTINGS.test(path) || checklist.files.some((file) => file.path === path);
}

export function isSecret({ path, oldPath = path }: Entry, attributes: Attributes): boolean {
  return isSecretPath(path) || isSecretPath(oldPath) || isEncryptingFilter(attributes?.filter);
}

/** What can be told without reading the file. */
export function skipByName(entry: Entry, attributes: Attributes, checklist: Checklist): SkipReason | undefined {
  if (isSettings(entry.path, checklist)) {
    return "settings";
  }
  if (checklist.ignores(entry.path)) {
    return "ignored";
  }
  if (entry.kind !== "file") {
    return entry.kind;
  }
  if (isSecret(entry, attributes)) {
    return "secret";
  }
  const reason = machineMade(entry.path, attributes);
  return reason && !isSpelledOut(entry.path, checklist) ? reason : undefined;
}

export function skipByContent(entry: Entry, lines: Line[], checklist: Checklist): SkipReason | undefined {
  if (entry.otherParents?.length && !lines.some(isChanged)) {
    return "merged";
  }
  // Both sides must be minified, so that one long line cannot take a hand-written file out of review.
  const isMinified =
    SCRIPT_OR_STYLE.test(entry.path) &&
    lines.length > 0 &&
    isLongWithout("removed", lines) &&
    isLongWithout("added", lines);
  return isMinified && !isSpelledOut(entry.path, checklist) ? "minified" : undefined;
}

/** Whether one side's lines are as long as a minifier's, or it has none. */
function isLongWithout(otherSide: Line["kind"], lines: Line[]): boolean {
  const side = lines.filter((line) => line.kind !== otherSide);
  const length = side.reduce((sum, line) => sum + line.text.length, 0);
  return side.length === 0 || (length > 1000 && length / side.length > 300);
}

function machineMade(path: string, attributes?: Attributes): SkipReason | undefined {
  const generated = attributes?.["linguist-generated"];
  if (generated !== undefined) {
    return generated === "set" || generated === "true" ? "generated" : undefined;
  }
  return NAMES.find(([, name]) => name.test(path))?.[0] ?? (attributes?.diff === "unset" ? "binary" : undefined);
}

/** Whether a heading asks for this very file, as `(yarn.lock)` or `(*.lock)` does and `(*.json)` does not. */
function isSpelledOut(path: string, { rules }: Checklist): boolean {
  const globs = new Set(rules.filter((rule) => rule.covers(path)).flatMap((rule) => rule.globs));
  return [...globs]
    .filter((glob) => !glob.startsWith("!"))
    .map((glob) => posix.basename(glob))
    .filter((name) => !name.includes("*") || machineMade(name.replaceAll("*", "any")))
    .some((name) => globTest([name], "")(posix.basename(path)));
}
