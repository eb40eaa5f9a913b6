const SECRET_NAME = new RegExp(
  `(^|/)(${[
    String.raw`\.(flask)?env([^a-z/][^/]*)?`,
    String.raw`[^/]+\.env\.[^/]+|terraform\.tfvars`,
    String.raw`[^/]+\.(env|pem|key|ppk|p8|p12|pfx|jks|keystore|tfstate|tfstate\.backup)`,
    String.raw`id_(rsa|dsa|ecdsa|ed25519)[^/.]*`,
    String.raw`\.(envrc|netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|dev\.vars)`,
    String.raw`\.?credentials\.json|\.aws/credentials|\.kube/config|\.docker/config\.json`,
  ].join("|")})$`,
  "i",
);
/** Templates, and code such as `.env.d.ts`. */
const HARMLESS_NAME = /(^|[/.\-_])(example|sample|template|dist)(\.env)?$|\.([cm]?[jt]sx?|md)$/i;

/** What editors and file managers add to the name of a copy. */
const COPY_MARK = /(~|\.(bak|backup|old|orig|save|swp|tmp))+$| (copy( \d+)?|\d+|\(\d+\))(?=(\.\w+)?$)/gi;

export function isSecretPath(path: string): boolean {
  const original = path.replace(COPY_MARK, "");
  return [path, original].some((name) => SECRET_NAME.test(name)) && !HARMLESS_NAME.test(original);
}

/** git-crypt and its like keep a file encrypted in git and plain on disk. */
export function isEncryptingFilter(name: string | undefined): boolean {
  return /crypt|sops/.test(name ?? "");
}

const KEY_START = /-----BEGIN [A-Z ]*PRIVATE KEY/;
const KEY_END = /-----END [A-Z ]*PRIVATE KEY/;
const KEY_HEADER = /^\W*($|(Proc-Type|DEK-Info|Version|Comment):)/;
const KEY_ROW = /[A-Za-z0-9+/=]{40,}/g;
const LAST_KEY_ROW = /[A-Za-z0-9+/=]+(?=(\\[rn])*(-----END |["'`]?[ ,+\\]*$))/;

/** Blanks the body of each private key, for a key that was pasted into a file with an ordinary name. */
export function withoutPrivateKeys(lines: string[]): string[] {
  let insideKey = false;
  return lines.map((line, index) => {
    if (!insideKey && !KEY_START.test(line)) {
      return line;
    }
    const blanked = line.replace(KEY_ROW, "[withheld]");
    const hasBody = insideKey || blanked !== line;
    const ends = KEY_END.test(line);
    insideKey = !ends && (blanked !== line || KEY_START.test(line) || KEY_HEADER.test(line));
    return hasBody && (ends || KEY_END.test(lines[index + 1] ?? ""))
      ? blanked.replace(LAST_KEY_ROW, "[withheld]")
      : blanked;
  });
}
