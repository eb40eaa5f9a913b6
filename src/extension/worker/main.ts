import { workerData } from "node:worker_threads";
import type { l10nJsonFormat } from "@vscode/l10n";
import { serve } from "../../core/threads/serve";
import { useEditorWording } from "../wording";
import { jobs } from "./jobs";

useEditorWording(workerData as l10nJsonFormat | undefined);
serve(jobs);
