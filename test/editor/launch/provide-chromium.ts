import { spawnSync } from "node:child_process";
import { findProgram } from "./find-program";

/** The path of a Chromium to show code-server in. conda-forge has none, so only apt can install one. */
export function provideChromium(): string {
  const path = process.env.TEST_CHROMIUM || findChromium() || installWithApt();
  if (path) return path;

  throw new Error(
    "The editor tests need Chromium or Chrome. Put one on PATH, give its path in TEST_CHROMIUM, " +
      "or set TEST_EDITOR=desktop to use desktop VS Code.",
  );
}

function findChromium(): string | undefined {
  return findProgram("chromium", "chromium-browser", "google-chrome", "google-chrome-stable");
}

function installWithApt(): string | undefined {
  if (process.getuid?.() !== 0 || !findProgram("apt-get")) return undefined;

  // The lock makes runs that start together take turns; `apt-get update` would fail instead of waiting.
  console.log("Installing Chromium with apt");
  const install = "apt-get update -qq; apt-get install -qq --no-install-recommends -o DPkg::Lock::Timeout=300 chromium";
  spawnSync("flock", ["/run/lock/kanzaki-dev-apt", "-c", install], {
    env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
    stdio: ["ignore", "ignore", "inherit"],
  });
  return findChromium();
}
