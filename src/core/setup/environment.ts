import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { t } from "@vscode/l10n";
import { parse } from "dotenv";
import { listPaths } from "../git/list";
import type { Project } from "../git/repository";
import { decode } from "../text/decode";

/** A project's `.env` can set only these, so that it cannot choose where code and keys are sent. */
const PROJECT_VARIABLES = ["KANZAKI_API_KEY", "KANZAKI_PROVIDER", "KANZAKI_MODEL", "KANZAKI_RULES_PATH"];

export interface DotEnv {
  variables: Record<string, string>;
  notices: string[];
}

/** Reads the `.env` at the root. A tracked one is ignored, because the user may not have written it. */
export async function readDotEnv({ root, repository }: Project): Promise<DotEnv> {
  const bytes = readIfPlainFile(join(root, ".env"));
  const all = Object.entries(parse(await decode(bytes)));
  const ours = all.filter(([name, value]) => name.startsWith("KANZAKI_") && value !== "");

  if (ours.length > 0 && repository && (await listPaths(repository, "tracked", ":(icase).env")).length > 0) {
    return { variables: {}, notices: [t`.env is tracked by git, so its KANZAKI_ variables were ignored.`] };
  }
  return {
    variables: Object.fromEntries(ours.filter(([name]) => PROJECT_VARIABLES.includes(name))),
    notices: ours
      .filter(([name]) => !PROJECT_VARIABLES.includes(name))
      .map(([name]) => t`${name} in .env was ignored. Set it in your own environment.`),
  };
}

/** `.env` may be a Python environment's folder, a secret manager's pipe, or an unreadable file. */
function readIfPlainFile(path: string): Buffer {
  try {
    return statSync(path).isFile() ? readFileSync(path) : Buffer.alloc(0);
  } catch {
    return Buffer.alloc(0);
  }
}
