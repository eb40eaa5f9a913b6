// What the bug hunt finds in real pull requests, with the configured model as reviewer and as grader.
import { mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { openProject } from "../../src/core/git/repository";
import { noModel, type Model } from "../../src/core/models/model";
import { review } from "../../src/core/review";
import { loadSetup } from "../../src/core/setup/setup";
import { messageOf } from "../../src/core/system/error";
import { grade } from "./grade";
import { defectShape, nameOf, pullRequestShape, readList, type KnownDefect } from "./lists";
import { prepare } from "./prepare";

type Result = Awaited<ReturnType<typeof measure>>;

/** npm runs a script in the package's folder, and the user's paths start where they typed it. */
const here = process.env.INIT_CWD ?? process.cwd();
const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "kanzaki-dev", "judgement");

async function main() {
  const { values } = parseArgs({
    options: {
      "pull-requests": { type: "string", default: join(__dirname, "pull-requests.json") },
      defects: { type: "string" },
      clones: { type: "string" },
      cache: { type: "string", default: CACHE },
    },
  });
  const pullRequests = readList(resolve(here, values["pull-requests"]), pullRequestShape);
  const defects = values.defects ? readList(resolve(here, values.defects), defectShape) : [];
  const cache = resolve(here, values.cache);
  const { model = noModel() } = await loadSetup(here);
  if (model.unavailable !== undefined) {
    throw new Error(model.unavailable);
  }

  mkdirSync(cache, { recursive: true });
  const results: Record<string, Result> = {};
  for (const pullRequest of pullRequests) {
    const name = nameOf(pullRequest);
    console.log(`Reviewing ${name} with ${model.name}`);
    try {
      const folder = prepare(pullRequest, cache, values.clones && resolve(here, values.clones));
      const known = defects.filter((it) => it.pullRequest === name);
      results[name] = await measure(folder, known, model);
    } catch (error) {
      console.error(`${name} is left out. ${messageOf(error)}`);
      process.exitCode = 1;
    }
    writeFileSync(join(cache, "results.json"), JSON.stringify(results, undefined, 2));
  }
  print(results, pullRequests.length);
  console.log(`Each finding, with its grade, is in ${join(cache, "results.json")}`);
}

/** Reviews as `kanzaki check --range base..HEAD --bugs --no-cache` does, and grades what that counts. */
async function measure(folder: string, known: KnownDefect[], model: Model) {
  // A request waited on the reply that came last before it.
  const chain = { ofLastReply: 0, longest: 0 };
  const ask: Model["ask"] = async (prompt, call) => {
    const length = chain.ofLastReply + 1;
    chain.longest = Math.max(chain.longest, length);
    return model.ask(prompt, call).finally(() => (chain.ofLastReply = length));
  };

  const { rules, findings, usage } = await review({
    project: await openProject(folder),
    source: { kind: "range", range: "base..HEAD" },
    model: { ...model, ask },
    bugs: true,
    cache: false,
  });
  const [gap] = rules.flatMap(({ unchecked }) => unchecked);
  if (gap) {
    throw new Error(gap.reason);
  }
  const defects = findings.filter(({ defect }) => defect);
  return { ...(await grade(defects, known, folder, model)), usage, chain: chain.longest };
}

function rowOf(results: Result[]) {
  const known = results.flatMap((it) => it.known);
  const findings = results.flatMap((it) => it.findings);
  const serious = findings.filter((it) => it.grade === "serious");
  return {
    known: known.length,
    found: known.filter((it) => it.found).length,
    new: serious.filter((it) => !it.sameAs).length,
    findings: findings.length,
    serious: serious.length,
    wrong: findings.filter((it) => it.grade === "wrong").length,
    requests: results.reduce((sum, { usage }) => sum + usage.requests, 0),
    "input tokens": results.reduce((sum, { usage }) => sum + usage.inputTokens, 0),
    chain: Math.max(0, ...results.map(({ chain }) => chain)),
  };
}

function print(results: Record<string, Result>, listed: number): void {
  const rows = Object.entries(results).map(([name, result]) => [name, rowOf([result])]);
  const all = rowOf(Object.values(results));
  const share = all.findings > 0 ? `${Math.round((100 * all.serious) / all.findings)}%` : "no findings";
  console.table({ ...Object.fromEntries(rows), all });
  console.log(`Pull requests measured: ${rows.length} of ${listed}. The grades are model-labelled.
Serious defects found: ${all.found} of ${all.known} known, and ${all.new} new
Share of findings that are serious: ${share}
Requests: ${all.requests}
Input tokens: ${all["input tokens"]}
Longest chain of requests: ${all.chain}`);
}

main().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
