// The model stays with the host, which has `vscode.lm` and the editor's proxy settings. A job asks it from afar.
import type { Project } from "../../core/git/repository";
import type { Model, Prompt } from "../../core/models/model";
import type { Caller, Handlers } from "./call";

/** On the host: answers a job's requests. */
export function lend(model: Model): Handlers {
  return {
    ask: (prompt: Prompt, job: Caller) =>
      model.ask(prompt, { signal: job.signal, onActivity: () => job.notify("active") }),
  };
}

/** On the core thread: the job's options, with a model that asks the host's, and with git stopped by Cancel. */
export function borrow<Options extends { project: Project; model: Model }>(options: Options, host: Caller) {
  const { signal } = host;
  const { root, repository } = options.project;
  const ask: Model["ask"] = (prompt, call) =>
    host.call("ask", prompt, { signal: call.signal, handlers: { active: call.onActivity } });
  return {
    ...options,
    signal,
    project: { root, repository: repository && { ...repository, git: { ...repository.git, signal } } },
    model: { ...options.model, ask },
  };
}
