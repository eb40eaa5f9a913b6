// The one place where secrets are taken out of text. Every prompt, quote and stored line passes through it.
import { findKnownTokens } from "./known-tokens";
import { looksRandom, maskOf } from "./mask";
import { maskPrivateKeys } from "./private-keys";

const URL_PASSWORD = /(?<=:\/\/[^\s:/@"'`]{0,100}:)[^\s/@"'`]{3,200}(?=@[\w[])/g;
const PASSWORD_NAME = /(pass(word|wd|phrase)|pwd|secret(.?key)?)$/i;
const NAME =
  String.raw`(?<name>pass(?:word|wd|phrase)?|pwd|secret|token|credentials?|auth(?:orization)?|` +
  String.raw`(?:api|access|private|secret|account|signing|encryption|master|client|license)[_.-]?key(?:_base|-data)?|` +
  String.raw`_key(?<!(?:pub|public|publishable|site|cache|idempotency)_key)|` +
  String.raw`"(?:[dkpq]|d[pq]|qi)(?=": ?"[\w-]{40}))` + // The private parts of a JSON web key
  String.raw`(?:[_.-]?(?:prod|production|live|staging|dev|test|\d))?`;
/** As in `apiKey: "…"`, `const token: string = "…"`, `DB_PASSWORD=…` and `Authorization: Bearer …`. */
const ASSIGNMENT = new RegExp(
  NAME +
    String.raw`(?<sign>["'\]]{0,2}\s{0,40}(?::\s?\w{1,12}\s?=|:=|=>|[:=])\s{0,40})(?<quote>["'\`]?)(?:(?:Bearer|Basic|token) )?` +
    String.raw`(?<value>(?<=["'])\w[^\s"'\`,;<>{}[\]\\]{7,2000}(?=["'])|[^\s"'\`,;<>(){}[\]\\]{8,2000})(?=[\s"'\`,;})\\]|$)`,
  "gi",
);
/** What else stands between a name and its value. It may hold a line break. */
const GAPS = [
  String.raw`["']?\s?(?:[,(:=]|\|\||\?\?)\s{0,40}[bru]?["'\`](?:Bearer )?`, // define("TOKEN", "…"), setToken("…")
  String.raw`:? &?\w{1,12} = "`, // var token string = "…"
  String.raw`["']?\s{1,40}value[:=] ?["']?`, // <add key="Token" value="…"/>, and the env of a Kubernetes pod
  String.raw`>| {1,40}["']?`, // <token>…</token>, #define TOKEN "…", --token …
];
const NEAR_NAME = new RegExp(String.raw`${NAME}(?:${GAPS.join("|")})(?=([\w+/-]{16,2000}=?=?)(?:[\s"'\`<]|$))`, "gi");
/** A whole line of a properties or YAML file. A plain word after a colon could be a type, as in `secret: Uint8Array`. */
const SETTING = /^[\s-]*(\w+([.-]\w+)+=[^\s,;]+|[A-Z\d_]+: [^\s,;.]+|[\w.-]+(=|: )\w+[!@#$%^&*][^\s,;]*)\s*$/;
/** As in `Server=db;Password=…`. */
const CONNECTION_STRING = /\w;(password|pwd)=/i;
/** A variable, a format or a stand-in, where a value would be. */
const PLACEHOLDER = /^[$%{<*#[]|^(password|pass|pwd|secret|x+|\.+)$|example|:\/\//i;
/** A line with no run like this holds no token, which spares most lines the scanners. `{20,}` overflows on megabytes. */
const TOKEN_RUN = /(?<![\w+/-])[\w+/-]{20}[\w+/-]*/g;

/** `text` with a mask in place of each secret. It keeps its lines. */
export function maskSecrets(text: string): string {
  return maskLines(text.split("\n")).join("\n");
}

/** Give it all of a file: only the first line of a private key tells what the others are. */
export function maskLines(lines: string[]): string[] {
  return maskVersions([lines]).flat();
}

/** Masks several versions of one file. A line that they share is scanned once. */
export function maskVersions(versions: string[][]): string[][] {
  const withoutKeys = versions.map(maskPrivateKeys);
  const distinct = [...new Set(withoutKeys.flat())];
  const secrets = new Map([...withoutKeys.flatMap(findNearNames), ...findTokens(distinct)]);
  const byName = new Map(distinct.map((line) => [line, maskByName(line, secrets)]));
  const masked = withoutKeys.map((lines) => lines.map((line) => byName.get(line) ?? ""));
  if (secrets.size === 0) {
    return masked;
  }
  // A secret that one line gives away is masked on the others too.
  const longestFirst = [...secrets.keys()].sort((a, b) => b.length - a.length);
  const anySecret = new RegExp(longestFirst.map((it) => it.replace(/\W/g, "\\$&")).join("|"), "g");
  const hide = (line: string) => line.replace(anySecret, (secret) => maskOf(secrets.get(secret) ?? ""));
  return masked.map((lines) => lines.map(hide));
}

/** Known tokens with their kinds, as they are written or in base64. */
function findTokens(lines: string[]): Map<string, string> {
  const suspects = lines.filter((line) => line.match(TOKEN_RUN)?.some(mayBeToken));
  if (suspects.length === 0) {
    return new Map();
  }
  const text = suspects.join("\n");
  const tokens = findKnownTokens(text);
  for (const base64 of text.match(/[A-Za-z0-9+/]{28}[A-Za-z0-9+/]*={0,2}/g) ?? []) {
    const decoded = Buffer.from(base64, "base64").toString("latin1");
    const [kind] = /^[\t-~]+$/.test(decoded) ? findKnownTokens(decoded).values() : [];
    if (kind) {
      tokens.set(base64, kind);
    }
  }
  return tokens;
}

function findNearNames(lines: string[]): [string, string][] {
  // Only a value with a digit looks random, and its name is on its line or just above.
  const mayHoldValue = lines.map((line) => /\d/.test(line) && /[\w+/-]{16}/.test(line));
  const isNear = (index: number) => mayHoldValue[index] || mayHoldValue[index + 1] || mayHoldValue[index + 2];
  return [
    ...lines
      .filter((_, index) => isNear(index))
      .join("\n")
      .matchAll(NEAR_NAME),
  ]
    .filter(([, , value = ""]) => looksRandom(value) && !PLACEHOLDER.test(value))
    .map(([, name = "", value = ""]) => [value, kindOf(name)]);
}

function kindOf(name: string): string {
  return PASSWORD_NAME.test(name) ? "password or secret" : "key or token";
}

/** Most long runs are names and paths. A token has a digit, or capitals side by side, or one of a few prefixes. */
function mayBeToken(run: string): boolean {
  return /\d|[A-Z]{2}[a-z]|[a-z][A-Z]{2}|[A-Za-z]{20}|^(glpat|xox.)-/.test(run);
}

/** Masks what only its place shows to be a secret. A long one goes into `secrets` instead, to be masked everywhere. */
function maskByName(line: string, secrets: Map<string, string>): string {
  const mask = (value: string, kind: string) => {
    if (value.length < 16) {
      return maskOf(kind);
    }
    secrets.set(value, secrets.get(value) ?? kind);
    return value;
  };
  const withoutUrls = line.includes("://")
    ? line.replace(URL_PASSWORD, (value) => (PLACEHOLDER.test(value) ? value : mask(value, "password")))
    : line;

  if (!/\d/.test(withoutUrls)) {
    return withoutUrls;
  }
  return withoutUrls.replace(ASSIGNMENT, (assignment, name: string, sign: string, quote: string, value: string) => {
    // People choose passwords, so those are not random. Without quotes, only `NAME=value` and a setting are surely not code.
    const isLiteral =
      quote !== "" ||
      (sign === "=" && name === name.toUpperCase()) ||
      SETTING.test(line) ||
      CONNECTION_STRING.test(line);
    const isChosen = PASSWORD_NAME.test(name) && isLiteral && /\d/.test(value) && /[a-z]/i.test(value);
    return !PLACEHOLDER.test(value) && (isChosen || looksRandom(value))
      ? assignment.slice(0, -value.length) + mask(value, kindOf(name))
      : assignment;
  });
}
