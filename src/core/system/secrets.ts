import { isSourcePath } from "./source-paths";

const SECRET_NAME = new RegExp(
  `(^|/)(${[
    String.raw`\.(flask)?env([^a-z/][^/]*)?`,
    String.raw`[^/]+\.(env|pem|key|ppk|p8|p12|pfx|jks|keystore|kdbx|keytab|ovpn|kubeconfig)`,
    String.raw`[^/]+\.(tfvars|tfvars\.json|tfstate|tfstate\.backup)`,
    String.raw`id_(rsa|dsa|ecdsa|ed25519)[^/.]*`,
    String.raw`\.(envrc|netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|dev\.vars|my\.cnf|s3cfg|boto|dockercfg)`,
    String.raw`\.?vault[-_](token|pass(word)?)(\.txt)?|\.terraformrc|credentials\.tfrc\.json|\.secrets|_netrc`,
    String.raw`([^/]+\.|\.)?secrets?(\.[^/]+)?\.(ya?ml|json|toml|ini|properties)|client_secret[^/]*\.json`,
    String.raw`\.?credentials\.(json|ya?ml|toml|ini|csv)|service[-_]?account[-_]key[^/]*\.json`,
    String.raw`\.?kubeconfig([._-][\w-]+)?(\.(ya?ml|json))?|\.kube/config|\.docker/config\.json|\.(aws|gem|cargo)/credentials`,
  ].join("|")})$`,
  "i",
);
/** As in `app.env.local`, but not the program `settings.env.py`. */
const STAGED_ENV = /[^/]\.env\.[^/]+$/i;
/** Templates, schemas, CI workflows, and code such as `.env.d.ts`. */
const HARMLESS_NAME =
  /(^|[/.\-_])(example|sample|template|dist|schema)(\.(env|tfvars|ya?ml|json|toml))?$|\.([cm]?[jt]sx?|md)$|(^|\/)(\.github\/workflows|templates)\/[^/]+\.ya?ml$/i;

/** What editors and file managers add to the name of a copy. */
const COPY_MARK = /(~|\.(bak|backup|old|orig|save|swp|tmp))+$| (copy( \d+)?|\d+|\(\d+\))(?=(\.\w+)?$)/gi;

/** Whether a file is, by its name, one that holds secrets and little else. */
export function isSecretPath(path: string): boolean {
  const original = path.replace(COPY_MARK, "");
  const isProgram = isSourcePath(original) && !/(^|\/)\.env\.\w+$/i.test(original);
  // Hooks call this after every edit, and compiling the long pattern takes a tenth of Node's start.
  const isNamedSo = (name: string) => SECRET_NAME.test(name) || STAGED_ENV.test(name);
  return !isProgram && [...new Set([path, original])].some(isNamedSo) && !HARMLESS_NAME.test(original);
}

/** git-crypt and its like keep a file encrypted in git and plain on disk. */
export function isEncryptingFilter(name: string | undefined): boolean {
  return /crypt|sops|strongbox|vault|secret|gpg|\bage\b/.test(name ?? "");
}
