// `npm install --global <git URL>` builds a temporary clone by installing it globally too, as a link. It then
// unpacks through that link and deletes the clone, which leaves nothing. This puts back the folder that npm expects.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";

const {
  npm_config_global_prefix: prefix = "",
  npm_package_name: name = "",
  _PACOTE_NO_PREPARE_: isInnerInstall,
} = process.env;
const clone = realpathSync(".");
const installed = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", name);

if (
  !isInnerInstall &&
  basename(clone).startsWith("git-clone") &&
  existsSync(installed) &&
  realpathSync(installed) === clone
) {
  unlinkSync(installed);
  mkdirSync(installed);
}
