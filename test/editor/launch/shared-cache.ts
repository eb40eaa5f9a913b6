import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "kanzaki-dev");

/**
 * The folder of that name in a cache that all checkouts share. `install` fills it when it is missing.
 * It appears by a rename, so runs that start together never see half of it.
 */
export async function installOnce(name: string, install: (folder: string) => unknown): Promise<string> {
  const folder = join(cache, name);
  if (existsSync(folder)) return folder;

  console.log(`Installing ${name} in ${cache}`);
  mkdirSync(cache, { recursive: true });
  const staging = mkdtempSync(join(cache, "partial-"));
  try {
    await install(join(staging, name));
    renameSync(join(staging, name), folder);
  } catch (error) {
    const anotherRunWon = existsSync(folder);
    if (!anotherRunWon) throw error;
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
  return folder;
}
