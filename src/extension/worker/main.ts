import { workerData } from "node:worker_threads";
import { config, type l10nJsonFormat } from "@vscode/l10n";
import { serve } from "../../core/threads/serve";
import { jobs } from "./jobs";

config({ contents: (workerData as l10nJsonFormat | undefined) ?? {} });
serve(jobs);
