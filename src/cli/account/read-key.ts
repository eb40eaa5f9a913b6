import { buffer } from "node:stream/consumers";
import { KanzakiError } from "../../core/system/error";
import { decodeSettings } from "../../core/text/decode-lines";

/** From a masked prompt, or from a pipe. It is never an argument, which the shell's history would keep. */
export async function readKey(message: string): Promise<string> {
  if (!process.stdin.isTTY) {
    process.stderr.write(`${message}: reading standard input.\n`);
    return decodeSettings(await buffer(process.stdin), "The key");
  }
  const { password, isCancel } = await import("@clack/prompts");
  const key = await password({ message, mask: "*", output: process.stderr });
  if (isCancel(key)) {
    throw new KanzakiError("bad-input", "Cancelled. Nothing was saved.");
  }
  return key;
}
