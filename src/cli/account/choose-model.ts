import { listModels, type Server } from "../../core/models/local/queries";
import { listNames } from "../../core/models/local/server";
import { KanzakiError } from "../../core/system/error";
import { printable } from "../../core/text/printable";

/** The server's only model, or the one that the user picks. Nothing when the server lists none. */
export async function chooseModelOf(server: Server): Promise<string | undefined> {
  const names = (await listModels(server)).map(({ name }) => name);
  if (names.length <= 1) {
    return names[0];
  }
  if (!process.stdin.isTTY) {
    throw new KanzakiError("bad-input", `The server has several models: ${listNames(names)}. Name one with --model.`);
  }
  const { select, isCancel } = await import("@clack/prompts");
  const options = names.map((value) => ({ value, label: printable(value) }));
  const name = await select({ message: "Which model?", options, output: process.stderr });
  if (isCancel(name)) {
    throw new KanzakiError("bad-input", "Cancelled. Nothing was saved.");
  }
  return name;
}
