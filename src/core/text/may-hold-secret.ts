// Agent hooks run after every edit, and the masking takes half as long to load as Node takes to start. This rules most
// files out first. It must say yes to all that `maskSecrets` changes, and may say yes to more.
import { looksRandom } from "./mask";

/** How the tokens of `known-tokens.ts` start. One that is missing here is still noticed if it looks random. */
const TOKEN_STARTS = [
  "A3T|AKIA|AGPA|AIDA|AROA|AIPA|ANPA|ANVA|ASIA|AIza|GOCSPX|AGE-SECRET|eyJ|:AA|dapi|/webhooks/|/services/T",
  String.raw`(?:ya29|SG|hv[sbr])\.`,
  "(?:xox.|xapp|sk|glpat|tskey|pypi|xai)-",
  "(?:npm|sk|rk|hf|lin|ntn|shp..|gh.|pat|glc|glsa|ops|vc.|figd|cfk|cf.t|whsec|dop)_",
];
const TOKEN = new RegExp(String.raw`(?:${TOKEN_STARTS.join("|")})[\w.+/=-]{16}`);

const NAME = String.raw`(?:pass|pwd|secret|token|credential|auth|key|"[dkpq][ipq]?")[\w.-]{0,24}["'\]]{0,2}\s{0,40}[:=]`;
const VALUE = String.raw`[^\s"'\`,;<>{}[\]\\]`;
/** A value with a digit, assigned to a name such as `apiKey`. */
const ASSIGNMENT = new RegExp(String.raw`${NAME}[^\n]{0,110}?(?=${VALUE}{8})${VALUE}{0,2000}\d`, "i");
const URL_PASSWORD = /:\/\/[^\s:/@]{0,100}:[^\s/@]{3,200}@/;
const WORDS = /PRIVATE.{1,3}KEY|Private-Lines|_authToken=|x-oauth-basic|hooks\.slack|secret_?access_?key/i;

export function mayHoldSecret(text: string): boolean {
  const longRuns = text.match(/[\w+/-]{16}[\w+/-]*/g) ?? [];
  return [TOKEN, ASSIGNMENT, URL_PASSWORD, WORDS].some((sign) => sign.test(text)) || longRuns.some(mayBeEncoded);
}

function mayBeEncoded(run: string): boolean {
  const isEncodedText = (base64: string) => /^[\t-~]+$/.test(Buffer.from(base64, "base64").toString("latin1"));
  const base64 = run.match(/[A-Za-z0-9+/]{28}[A-Za-z0-9+/]*/g) ?? [];
  return looksRandom(run) || base64.some((it) => it.length >= 40 || isEncodedText(it));
}
