// `kanzaki check` on inputs far past the usual size, made of real packages. The model answers at once.
import { cpSync, rmSync } from "node:fs";
import { kanzaki } from "../../test/support/cli";
import { ModelServer } from "../../test/support/model-server";
import { Repo } from "../../test/support/repo";
import { createWorkload } from "../yardstick/workload.mjs";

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

async function main() {
  const model = await ModelServer.start();
  const rows: Record<string, object> = {};

  async function measure(name: string, repo: Repo, ...flags: string[]) {
    const time = async () => {
      const started = performance.now();
      const { code } = await kanzaki(repo, ["check", ...flags], { env: model.env });
      return { seconds: Number(((performance.now() - started) / 1000).toFixed(2)), code };
    };
    model.requests = [];
    const [first, again] = [await time(), await time()];
    rows[name] = {
      "new, s": first.seconds,
      "unchanged, s": again.seconds,
      requests: model.requests.length,
      code: again.code,
    };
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

  model.stop();
  console.table(rows);
}

void main();
