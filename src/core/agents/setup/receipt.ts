import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { digest } from "../../system/digest";
import { readIfPresent } from "../../system/files";
import { writeAtomically } from "../../system/write";
import { ownFolder } from "../../system/home";
import { parseJson } from "../../system/json";
import { SCOPES } from "../agents";

/** What teardown cannot tell from a settings file itself. It holds none of the user's settings. */
const receiptShape = z.object({
  version: z.literal(1),
  scope: z.enum(SCOPES),
  found: z.record(z.string(), z.string()),
  /** The text of a file that was there with no JSON in it. */
  blank: z.optional(z.string()),
  /** How many of the folders above the file were made for it. */
  newFolders: z.number(),
});

export type Receipt = Omit<z.output<typeof receiptShape>, "version">;

function receiptPath(settingsPath: string, env: NodeJS.ProcessEnv): string {
  return join(ownFolder(env), "connections", `${digest(settingsPath)}.json`);
}

export function readReceipt(settingsPath: string, env: NodeJS.ProcessEnv): Receipt | undefined {
  return parseJson(readIfPresent(receiptPath(settingsPath, env))?.toString() ?? "", receiptShape);
}

export function saveReceipt(settingsPath: string, receipt: Receipt | undefined, env: NodeJS.ProcessEnv): void {
  const path = receiptPath(settingsPath, env);
  if (receipt) {
    writeAtomically(path, JSON.stringify({ version: 1, ...receipt }), { private: true });
  } else {
    rmSync(path, { force: true });
  }
}
