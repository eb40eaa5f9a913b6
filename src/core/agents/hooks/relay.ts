// Codex's sandbox lets a command write the project's files but not its git directory, where scars are recorded.
// There `kizu scar resolve` prints its request, and the hook that follows the command carries it out.
import { mkdtempSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import type { Checkout } from "../../git/checkout";
import { openProject, requireRepository } from "../../git/repository";
import { answerVanished, listScars, resolveScar } from "../../scars";
import { hasErrno } from "../../system/error";
import { parseJson } from "../../system/json";
import { RELAY_PREFIX } from "./event";
import type { HookResult } from "./request";
import { MESSAGE_PREFIX } from "./turn";

const requestShape = z.object({ ids: z.array(z.string()), answer: z.optional(z.string()) });

/** Only if the project's files are writable: the hook must not make an edit that the sandbox forbids. */
export function needsRelay({ root, gitDir }: Checkout): boolean {
  return !isWritable(gitDir) && isWritable(root);
}

export function relayLine(request: z.output<typeof requestShape>): string {
  return RELAY_PREFIX + Buffer.from(JSON.stringify(request)).toString("base64url");
}

export async function resolveRelayed(
  { root }: Checkout,
  relayed: string[],
  env: NodeJS.ProcessEnv,
): Promise<HookResult> {
  const repository = requireRepository(await openProject(root, { env }));
  const open = (await listScars(repository)).filter(({ origin }) => origin === "user");
  const requests = relayed.flatMap((it) => parseJson(Buffer.from(it, "base64url").toString(), requestShape) ?? []);

  const resolved: string[] = [];
  for (const scar of open) {
    const request = requests.find(({ ids }) => ids.includes(scar.id));
    if (request) {
      await resolveScar(repository, scar, request);
      resolved.push(scar.id);
    }
  }
  for (const { ids, answer } of requests) {
    resolved.push(...(await answerVanished(repository, ids, answer)).map(({ id }) => id));
  }
  return resolved.length > 0 ? { message: `${MESSAGE_PREFIX} Resolved: ${resolved.join(", ")}.` } : {};
}

/** Tries to write, because on Windows `access` ignores the permissions that a sandbox sets. */
function isWritable(folder: string): boolean {
  try {
    rmdirSync(mkdtempSync(join(folder, ".kizu-")));
    return true;
  } catch (error) {
    return !hasErrno(error, "EROFS", "EACCES", "EPERM");
  }
}
