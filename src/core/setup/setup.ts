import { openProject, type OpenOptions, type Project } from "../git/repository";
import { connect } from "../models/connect";
import { readCredentials } from "../models/credentials";
import { resolveEndpoint, type Choices } from "../models/endpoint";
import type { Model } from "../models/model";
import type { CustomRules } from "../rules/checklist";
import { readDotEnv } from "./environment";

export interface SetupOptions extends OpenOptions {
  /** From flags or the editor's settings. */
  choices?: Choices;
  rulesPath?: string;
}

/** What flags, variables and stored credentials come to in one project. Both hosts start here, so they agree. */
export interface Setup {
  project: Project;
  model: Model | undefined;
  customRules: CustomRules | undefined;
  notices: string[];
}

export async function loadSetup(folder: string, options: SetupOptions = {}): Promise<Setup> {
  const project = await openProject(folder, options);
  const [{ variables, notices }, credentials] = await Promise.all([readDotEnv(project), readCredentials()]);
  // CI sets a missing secret to the empty string.
  const ownEnv = Object.fromEntries(Object.entries(options.env ?? process.env).filter(([, value]) => value));
  const endpoint = resolveEndpoint(options.choices ?? {}, { ...variables, ...ownEnv }, credentials);

  const ownRulesPath = options.rulesPath ?? ownEnv.KANZAKI_RULES_PATH;
  const rulesPath = ownRulesPath ?? variables.KANZAKI_RULES_PATH;
  return {
    project,
    model: endpoint && connect(endpoint),
    customRules: rulesPath === undefined ? undefined : { path: rulesPath, trusted: ownRulesPath !== undefined },
    notices,
  };
}
