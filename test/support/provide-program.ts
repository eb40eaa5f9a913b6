import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { findProgram } from "../editor/launch/find-program";
import { installOnce } from "../editor/launch/shared-cache";

/** The path of tmux: the one on PATH, or else conda-forge's. */
export async function provideTmux(): Promise<string | undefined> {
  if (process.platform === "win32") return undefined;

  try {
    return findProgram("tmux") ?? join(await installOnce("tmux", installWithMicromamba), "bin/tmux");
  } catch (error) {
    console.log(`tmux is not on PATH, and micromamba could not install it (${(error as Error).message}).`);
    return undefined;
  }
}

function installWithMicromamba(prefix: string): void {
  const channel = ["--override-channels", "--channel", "conda-forge"];
  execFileSync("micromamba", ["create", "--yes", "--quiet", "--prefix", prefix, ...channel, "tmux"], {
    stdio: "inherit",
  });
}
