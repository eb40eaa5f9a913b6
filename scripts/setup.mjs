// Installs the locked dependencies unless they are already in place, so that a fresh clone needs no first step.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const packagesIn = (lockFile) => (existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, "utf8")).packages : {});

const installed = packagesIn("node_modules/.package-lock.json");
const missing = Object.entries(packagesIn("package-lock.json")).some(
  ([path, { version, optional }]) => path !== "" && !optional && installed[path]?.version !== version,
);

if (missing) {
  // Under `npm install --global <git URL>`, this script inherits the settings that would install elsewhere.
  const here = "--global=false --location=project --prefix=.";
  execSync(`npm ci ${here} --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error`, { stdio: "inherit" });
}
