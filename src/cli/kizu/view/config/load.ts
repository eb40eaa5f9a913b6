import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { KanzakiError } from "../../../../core/system/error";
import { unlessMissing } from "../../../../core/system/files";
import { homeFolder } from "../../../../core/system/home";
import { decodeSettings } from "../../../../core/text/decode-lines";
import { DEFAULT_CONFIG, type Config } from "./config";

const MAX_BYTES = 100_000;

export async function loadConfig(env: NodeJS.ProcessEnv): Promise<Config> {
  const folders = [env.XDG_CONFIG_HOME, join(homeFolder(env), ".config")];
  for (const path of folders.flatMap((folder) => (folder ? join(folder, "kizu", "config.toml") : []))) {
    const stats = unlessMissing(() => statSync(path));
    if (stats && (!stats.isFile() || stats.size > MAX_BYTES)) {
      throw new KanzakiError("bad-input", `${path} should be a text file of at most ${MAX_BYTES / 1000} kB.`);
    }
    if (stats) {
      return (await import("./parse")).parseConfig(await decodeSettings(readFileSync(path), path), path);
    }
  }
  return DEFAULT_CONFIG;
}
