import { openProject, type OpenOptions, type Project } from "../git/repository";
import { readCredentials, type Credentials } from "../models/credentials";
import { resolveEndpoint, type Choices, type Endpoint } from "../models/endpoint";
import { asLastSeen, connectWithRefresh } from "../models/local/server";
import { noModel, type Model } from "../models/model";
import type { Feature } from "../models/usage/log";
import { metered } from "../models/usage/meter";
import type { CustomRules } from "../rules";
import { readDotEnv } from "./environment";

export interface SetupOptions extends OpenOptions {
  /** From flags or the editor's settings. */
  choices?: Choices;
  /** A login that the host keeps itself. The file is then not read. */
  credentials?: Credentials;
  /** What the model's requests are recorded under. By default, a review. */
  feature?: Feature;
  rulesPath?: string;
  changedFilesOnly?: boolean;
}

/** The result of flags, variables and the saved login in one project. The editor and the commands both start here. */
export interface Setup {
  project: Project;
  endpoint: Endpoint | undefined;
  /** Nothing when none is set up. One that is set up and cannot be asked says why in `unavailable`. */
  model: Model | undefined;
  customRules: CustomRules | undefined;
  /** Whether the model is shown no file outside the change. */
  changedFilesOnly: boolean;
  notices: string[];
}

export async function loadSetup(folder: string, options: SetupOptions = {}): Promise<Setup> {
  const { env = process.env, choices = {}, feature = "review" } = options;
  const project = await openProject(folder, options);
  const { variables, notices } = await readDotEnv(project);
  const { credentials, problem } = options.credentials
    ? { credentials: options.credentials }
    : await readCredentials(env);
  const chosen = resolveEndpoint(choices, env, credentials, variables);
  const endpoint = chosen && asLastSeen(chosen, env);
  const model = endpoint && metered(connectWithRefresh(endpoint, env), feature, env);

  const ownRulesPath = options.rulesPath ?? (env.KANZAKI_RULES_PATH || undefined);
  const rulesPath = ownRulesPath ?? variables.KANZAKI_RULES_PATH;
  return {
    project,
    endpoint,
    model: model ?? (problem === undefined ? undefined : noModel(problem)),
    customRules: rulesPath === undefined ? undefined : { path: rulesPath, trusted: ownRulesPath !== undefined },
    changedFilesOnly: options.changedFilesOnly === true || /^(1|true)$/i.test(env.KANZAKI_CHANGED_FILES_ONLY ?? ""),
    notices: endpoint && problem ? [...notices, problem] : notices,
  };
}
