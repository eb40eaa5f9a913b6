import { latestReport } from "../../core/agents/gate/peers";
import { openRepository } from "./paths";

/** Not every agent shows what a hook says, so it can be read here too. */
export async function gate(): Promise<void> {
  const report = latestReport(await openRepository());
  console.log(
    report === undefined ? "The gate has reviewed no turn here." : report || "The last turn had nothing to report.",
  );
}
