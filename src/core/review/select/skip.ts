import { posix } from "node:path";
import type { Entry } from "../../git/entry";
import { globTest, covers, type Checklist, type Rule } from "../../rules";
import { isSecretPath } from "../../system/secrets";
import { isChanged, type DiffLine } from "../../text/compare-lines";
import type { Attributes } from "./attributes";
import type { SkipReason } from "./skip-reasons";

const SETTINGS =
  /(^|\/)\.kanzaki\/(rules\.md|sources\.json|ignore|\.gitignore|dismissals\/\w+\.json|reviews\/[\dT-]+\.md)$/;
const SCRIPT_OR_STYLE = /\.([cm]?js|css)$/i;
const NAMES: [SkipReason, RegExp][] = [
  ["binary", /\.(png|jpe?g|gif|webp|avif|heic|ico|bmp|tiff?|psd|pdf|docx?|xlsx?|pptx?|woff2?|[ot]tf|eot)$/i],
  ["binary", /\.(icns|od[tsp]|ttc|aiff?|aac|mkv|rar|tar|war|apk|aar|whl|iso|dmg|deb|rpm|msi|node|pdb|sqlite3?)$/i],
  ["binary", /\.(parquet|np[yz]|pkl|h5|onnx|pth?|ckpt|gguf|safetensors|glb|fbx|blend)$|(^|\/)\.DS_Store$/i],
  ["binary", /\.(mp[34]|m4a|mov|webm|avi|wav|flac|ogg|zip|t?gz|bz2|xz|zst|7z|jar|class|pyc|wasm|exe|dll|so|dylib)$/i],
  ["binary", /\.(exr|tga|dds|ktx2?|xcf|ai|sketch|m4v|wmv|flv|opus|midi?|uasset|umap|unitypackage|nupkg)$/i],
  ["binary", /\.([ao]|rlib|pyd|dex|pickle|joblib|tflite|avro|feather)$/i],
  ["lock", /\.lock[b]?$|\.lockfile$|(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum)$/i],
  ["lock", /(^|\/)(packages\.lock\.json|Package\.resolved|\.terraform\.lock\.hcl)$/],
  ["minified", /[.-]min\.([cm]?js|css)$/i],
  [
    "generated",
    /\.([cm]?js|css|d\.ts)\.map$|\.generated\.\w+$|\.(pb\.(go|cc|h)|g\.dart|designer\.cs)$|_pb2(_grpc)?\.pyi?$/i,
  ],
  ["generated", /(^|\/)(node_modules\/|\.yarn\/(releases|plugins|sdks)\/|\.pnp\.[\w.]+$)/],
];

function isSettings(path: string, checklist: Checklist): boolean {
  return SETTINGS.test(path) || checklist.files.some((file) => file.path === path);
}

export function isSecret({ path, oldPath = path }: Entry, attributes?: Attributes): boolean {
  return isSecretPath(path) || isSecretPath(oldPath) || attributes?.encrypted !== undefined;
}

/** What can be told without reading the file. */
export function skipByName(
  entry: Entry,
  attributes: Attributes | undefined,
  checklist: Checklist,
): SkipReason | undefined {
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
  return reason && !isSpelledOut(entry.path, checklist.rules) ? reason : undefined;
}

/** A change that cannot be trusted is not excused by how its lines look. */
export function skipByContent(
  entry: Entry,
  lines: DiffLine[],
  checklist: Checklist,
  isTrusted = true,
): SkipReason | undefined {
  if (entry.otherParents?.length && !lines.some(isChanged)) {
    return "merged";
  }
  // Both sides must be minified, so that minifying a hand-written file does not take that change out of review.
  const isMinified =
    isTrusted &&
    SCRIPT_OR_STYLE.test(entry.path) &&
    lines.length > 0 &&
    isMinifierOutput(lines.filter((line) => line.kind !== "removed")) &&
    isMinifierOutput(lines.filter((line) => line.kind !== "added"));
  return isMinified && !isSpelledOut(entry.path, checklist.rules) ? "minified" : undefined;
}

/** Whether all of a side's code is in long lines that are dense with statements. A long string or comment is not code. */
function isMinifierOutput(side: DiffLine[]): boolean {
  if (!side.some(({ text }) => text.length > 1000)) {
    return side.length === 0;
  }
  const isDense = (text: string) => text.length > 300 && (text.match(/[;{}(=]/g)?.length ?? 0) > text.length / 40;
  let isInComment = false;
  return side.every(({ text }) => {
    const code = (isInComment ? `/*${text}` : text).trim().replace(/^\/\/.*|^\/\*.*?(\*\/|$)/s, "");
    isInComment = (isInComment || text.trimStart().startsWith("/*")) && !text.includes("*/");
    return code === "" || isDense(code);
  });
}

/** Why the name alone keeps a file from the model, if it does. */
export function kindByName(path: string): SkipReason | undefined {
  return NAMES.find(([, name]) => name.test(path))?.[0];
}

function machineMade(path: string, { generated, binary }: Attributes = {}): SkipReason | undefined {
  if (generated !== undefined) {
    return generated ? "generated" : undefined;
  }
  return kindByName(path) ?? (binary ? "binary" : undefined);
}

/** Whether a heading asks for this very file, as `(yarn.lock)` or `(*.lock)` does and `(*.json)` does not. */
export function isSpelledOut(path: string, rules: Rule[]): boolean {
  const globs = new Set(rules.filter((rule) => covers(rule, path)).flatMap((rule) => rule.globs));
  const namesSkippedKind = (name: string) => kindByName(name) !== undefined || isSecretPath(name);
  return [...globs]
    .filter((glob) => !glob.startsWith("!"))
    .map((glob) => posix.basename(glob))
    .filter((name) => !name.includes("*") || namesSkippedKind(name.replaceAll("*", "any")))
    .some((name) => globTest([name], "")(posix.basename(path)));
}
