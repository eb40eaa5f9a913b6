// `kanzaki check` on inputs far past the usual size, made of real packages. The model answers at once.
// With BULK_AGAINST, the path of another build's kanzaki.js, each figure is also given as a ratio to that build's.
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { KANZAKI, run } from "../../test/support/cli";
import { ModelServer } from "../../test/support/model-server";
import { Repo, tempFolder } from "../../test/support/repo";
import { PROBE, round } from "../command.mjs";
import { createWorkload } from "../yardstick/workload.mjs";

const AGAINST = process.env.BULK_AGAINST;
const NO_LIMIT = ["--max-bytes", "1000000000"];
const GLOBS = ["(*.js, *.ts)", "", "(*.md)", "(lib/**)", "(*.{js,json}, !test/)"];
const RULE_KINDS = [
  (n: number) => `No \`word${n}\``,
  (n: number) => `@forbid(/\\bbanned${n}\\s*\\(/i) Pattern ${n}`,
  (n: number) => `\`needs${n}\` comes with \`has${n}\``,
  (n: number) => `@when(/process\\.env|flag${n}/) No \`other${n}\``,
];

function rules(count: number) {
  const lines = Array.from({ length: count }, (_, n) => {
    const heading = n % 10 === 0 ? `\n## Group ${n} ${GLOBS[(n / 10) % GLOBS.length]}\n` : "";
    return `${heading}- [ ] ${RULE_KINDS[n % RULE_KINDS.length](n)}\n`;
  });
  return { ".kanzaki/rules.md": lines.join("") };
}

function dismissals(count: number) {
  const dismissal = { version: 1, reason: "Fine", date: "2027-01-01", rule: "Pattern 1", folder: "", path: "index.js" };
  return Object.fromEntries(
    Array.from({ length: count }, (_, n) => [
      `.kanzaki/dismissals/${n}.json`,
      JSON.stringify({ ...dismissal, place: String(n) }),
    ]),
  );
}

function release(name: string, from: string, to: string): Repo {
  const workload = createWorkload({ name, from, to });
  workload.steps["new change"]();
  process.once("exit", () => rmSync(workload.root, { recursive: true }));
  return new Repo(workload.dir).write(rules(20));
}

/** Each is new, and unlike the others. */
function changedFiles(files: number, lines: number): Repo {
  const repo = Repo.empty().commit(rules(20));
  for (let file = 0; file < files; file++) {
    const code = Array.from({ length: lines }, (_, line) => `export const value${line} = compute(${file}, ${line});\n`);
    repo.write({ [`src/${file % 100}/${file}.js`]: code.join("") });
  }
  repo.git("add", "src");
  return repo;
}

async function main() {
  const model = await ModelServer.start();
  const rows: Record<string, object> = {};
  const probe = join(tempFolder(), "probe.cjs");
  writeFileSync(probe, PROBE);

  async function timeOf(command: string, repo: Repo, flags: string[]) {
    const started = performance.now();
    const args = [process.execPath, "--require", probe, command, "check", ...flags];
    const { code, stderr } = await run(repo, args, { env: model.env });
    const probed = JSON.parse(stderr.slice(stderr.lastIndexOf("{")));
    return { seconds: (performance.now() - started) / 1000, megabytes: probed.mb as number, code };
  }

  async function newAndUnchanged(command: string, repo: Repo, flags: string[]) {
    rmSync(repo.path(".git/kanzaki/cache"), { recursive: true, force: true });
    return [await timeOf(command, repo, flags), await timeOf(command, repo, flags)];
  }

  async function measure(name: string, repo: Repo, ...flags: string[]) {
    const others = AGAINST ? await newAndUnchanged(AGAINST, repo, flags) : [];
    const ours = await newAndUnchanged(KANZAKI, repo, flags);
    ours.forEach(({ seconds, megabytes, code }, index) => {
      const other = others[index];
      rows[`${name}, ${index === 0 ? "new" : "unchanged"}`] = {
        seconds: round(seconds),
        megabytes,
        code,
        ...(other && { "× time": round(seconds / other.seconds), "× memory": round(megabytes / other.megabytes) }),
      };
    });
  }

  const small = release("express", "4.18.2", "4.19.2");
  await measure("express 4.18 to 4.19", small);
  await measure("the same, 500 rules", small.write(rules(500)));
  await measure("the same, 2,000 dismissals", small.write({ ...rules(20), ...dismissals(2000) }));

  const large = release("webpack", "5.88.0", "5.94.0");
  await measure("webpack 5.88 to 5.94", large, ...NO_LIMIT);
  await measure("webpack, --all", large, "--all", ...NO_LIMIT);
  await measure("webpack 5.88 to 5.94, 500 rules", large.write(rules(500)), ...NO_LIMIT);

  const packages = Repo.empty().commit(rules(20));
  cpSync("node_modules", packages.path("packages"), { recursive: true, verbatimSymlinks: true });
  packages.git("add", "--force", "packages");
  await measure("node_modules, staged and ignored", packages.stage({ ".kanzaki/ignore": "packages/\n" }));
  packages.stage({ ".kanzaki/ignore": null }).git("commit", "--quiet", "--message", "Packages");
  await measure("one new file beside it", packages.stage({ "a.js": "a();\n" }));
  await measure("the same, --working-tree", packages, "--working-tree");
  await measure("the same, --all (refused)", packages, "--all");

  await measure("10,000 changed files", changedFiles(10_000, 20), ...NO_LIMIT);
  await measure("380 MB (refused)", changedFiles(400, 20_000));

  model.stop();
  console.table(rows);
}

void main();
