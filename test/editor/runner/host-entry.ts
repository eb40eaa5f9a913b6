import Mocha from "mocha";
import { timeout } from "../../../.mocharc.json";
import { keepForeignErrorsFromMocha } from "./foreign-errors";
import TallyReporter from "./tally-reporter.cjs";

/** VS Code calls this in the extension host, and exits when it settles. */
export async function run(): Promise<void> {
  const { files, grep } = JSON.parse(process.env.TEST_SELECTION!);
  const mocha = new Mocha({ reporter: TallyReporter, timeout, grep, forbidOnly: true, forbidPending: true });
  mocha.files = files;
  keepForeignErrorsFromMocha();

  const failures = await new Promise<number>((resolve) => mocha.run(resolve));
  if (failures > 0) throw `${failures} failed in the extension host.`;
}
