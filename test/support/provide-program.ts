import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { findProgram } from "../editor/launch/find-program";
import { installOnce } from "../editor/launch/shared-cache";

/** The path of a program: the one on PATH, or else conda-forge's. */
export async function provideProgram(name: string, condaPackage = name): Promise<string | undefined> {
  if (process.platform === "win32") return undefined;

  try {
    return (
      findProgram(name) ??
      join(await installOnce(name, (prefix) => installFromConda(condaPackage, prefix)), "bin", name)
    );
  } catch (error) {
    console.log(`${name} is not on PATH, and micromamba could not install it (${(error as Error).message}).`);
    return undefined;
  }
}

export function installFromConda(spec: string, prefix: string): void {
  const channel = ["--override-channels", "--channel", "conda-forge"];
  execFileSync("micromamba", ["create", "--yes", "--quiet", "--prefix", prefix, ...channel, spec], {
    stdio: "inherit",
  });
}
