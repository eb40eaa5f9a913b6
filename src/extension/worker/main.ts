import { parentPort, workerData } from "node:worker_threads";
import { config, type l10nJsonFormat } from "@vscode/l10n";
import { answer, type Request } from "./call";
import { jobs } from "./jobs";

config({ contents: (workerData as l10nJsonFormat | undefined) ?? {} });
parentPort?.on("message", (request: Request) => void answer(request, jobs));
