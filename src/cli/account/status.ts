import { listSavedPlanModels } from "../../core/models/chatgpt/models";
import type { Choices } from "../../core/models/endpoint";
import { askServer, listNames } from "../../core/models/local/server";
import { noModel } from "../../core/models/model";
import { probeModel } from "../../core/review";
import { loadSetup } from "../../core/setup/setup";
import { describeEndpoint, type StatusRow } from "../../core/setup/status";
import { printable } from "../../core/text/printable";
import { colors, ProgressLine } from "../terminal";

export interface StatusFlags extends Choices {
  test?: boolean;
}

export async function status(flags: StatusFlags): Promise<void> {
  const setup = await loadSetup(process.cwd(), { choices: flags, feature: "model-test" });
  const progress = new ProgressLine();
  progress.show("Asking the server…");
  const { endpoint, names } = setup.endpoint ? await askServer(setup.endpoint, process.env) : {};
  const planModels = endpoint?.chatGpt ? await listSavedPlanModels(endpoint.url, process.env) : [];
  progress.show("");
  const { notices, model = noModel("No model is set up. Run kanzaki login to see the choices.") } = setup;
  const unavailable = endpoint?.unavailable ?? model.unavailable;

  const paragraphs = [
    endpoint ? table(describeEndpoint(endpoint)) : "",
    names?.length && !unavailable ? `The server has: ${listNames(names)}` : "",
    planModels.length > 0 ? `Your plan has: ${listNames(planModels)}` : "",
    ...[...notices, unavailable ?? ""].map((text) => text && colors.yellow(printable(text))),
  ];
  console.log(paragraphs.filter(Boolean).join("\n\n"));

  if (flags.test) {
    const { ok, message } = await probeModel(model);
    if (message !== unavailable) {
      console.log(`\n${(ok ? colors.green : colors.red)(printable(message))}`);
    }
    process.exitCode = ok ? 0 : 1;
  }
}

function table(rows: StatusRow[]): string {
  const column = (name: "label" | "value", row: StatusRow) =>
    printable(row[name]).padEnd(Math.max(...rows.map((other) => other[name].length)));
  return rows.map((row) => `${column("label", row)}  ${column("value", row)}  ${colors.dim(row.from)}`).join("\n");
}
