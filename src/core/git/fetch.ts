// Brings a pull request's commits into a job's clone, which is often shallow and may hold neither end.
import { KanzakiError, messageOf } from "../system/error";
import { parseRevision } from "./change";
import type { Repository } from "./repository";
import { runGit, type Git } from "./run";

/** For a clone that kept no credentials. The header goes only to addresses under `serverUrl`. */
export interface Access {
  serverUrl: string;
  authorization: string;
}

/** Makes `base...head` readable, and returns both as commits. It moves no branch and checks nothing out. */
export async function fetchRange({ git }: Repository, ends: { base: string; head: string }, access?: Access) {
  if (![ends.base, ends.head].every((it) => /^([0-9a-f]{40,64}|refs\/heads\/[^\s:*]+)$/.test(it))) {
    throw new KanzakiError("bad-input", "The pull request does not name its commits.");
  }
  const isBranch = ends.base.startsWith("refs/");
  const hasHistory =
    !isBranch && (await parseRevision(git, "--revs-only", `${ends.base}...${ends.head}`)).includes("^");
  // A shallow clone can show an older merge base than the true one.
  const isShallow = (await runGit(git, ["rev-parse", "--is-shallow-repository"])).trim() === "true";
  if (hasHistory && !isShallow) {
    return ends;
  }

  const flags = ["--quiet", "--no-tags", "--no-recurse-submodules", ...(isShallow ? ["--unshallow"] : [])];
  const args = ["fetch", ...flags, "origin", ends.base, ends.head];
  const quiet = { ...git, env: { ...git.env, GIT_TERMINAL_PROMPT: "0" } };
  try {
    await runGit(quiet, args).catch((error: unknown) => {
      if (!access) {
        throw error;
      }
      return runGit(withAccess(quiet, access), args);
    });
  } catch (error) {
    // A job that fetched enough by itself may have no way to fetch more.
    if (hasHistory) {
      return ends;
    }
    const cause = messageOf(error).split("\n")[0];
    throw new KanzakiError(
      "git-failed",
      `The commits of the pull request could not be fetched from origin (${cause}). Check out its whole history.`,
    );
  }
  return { ...ends, base: isBranch ? (await parseRevision(git, "--verify", "FETCH_HEAD")).trim() : ends.base };
}

/** In the environment, because other users of the machine can read a command line. */
function withAccess(git: Git, { serverUrl, authorization }: Access): Git {
  const header = `http.${serverUrl}/.extraHeader`;
  // An empty header drops those that are set already.
  const settings = [
    [header, ""],
    [header, `Authorization: ${authorization}`],
    ["http.followRedirects", "false"],
  ] as const;
  const env = { ...git.env };
  for (const [key, value] of settings) {
    const index = Number(env.GIT_CONFIG_COUNT ?? 0);
    env[`GIT_CONFIG_KEY_${index}`] = key;
    env[`GIT_CONFIG_VALUE_${index}`] = value;
    env.GIT_CONFIG_COUNT = String(index + 1);
  }
  return { ...git, env };
}
