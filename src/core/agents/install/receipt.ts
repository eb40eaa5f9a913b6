import { join } from "node:path";
import * as z from "zod/mini";
import { digest } from "../../system/digest";
import { JsonStore } from "../../storage/json-store";
import { removeIfPresent } from "../../system/files";
import { ownFolder } from "../../system/home";
import { SCOPES } from "../agents";

/** What teardown needs to restore a settings file exactly. It contains none of the user's settings. */
const receiptShape = z.object({
  scope: z.enum(SCOPES),
  found: z.record(z.string(), z.string()),
  /** The text of a file that was there with no JSON in it. */
  blank: z.optional(z.string()),
  /** How many of the folders above the file were made for it. */
  newFolders: z.number(),
});

export type Receipt = z.output<typeof receiptShape>;

function storeOf(settingsPath: string, env: NodeJS.ProcessEnv) {
  return new JsonStore(join(ownFolder(env), "connections", `${digest(settingsPath)}.json`), receiptShape);
}

export function readReceipt(settingsPath: string, env: NodeJS.ProcessEnv): Receipt | undefined {
  return storeOf(settingsPath, env).read();
}

export function saveReceipt(settingsPath: string, receipt: Receipt | undefined, env: NodeJS.ProcessEnv): void {
  const store = storeOf(settingsPath, env);
  if (receipt) {
    store.write(receipt);
  } else {
    removeIfPresent(store.path);
  }
}
