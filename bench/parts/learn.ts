// Times `rules test` and `learn` with a model that answers at once, on a usual history and on ten times that.
import { openProject, requireRepository } from "../../src/core/git/repository";
import { dismiss } from "../../src/core/review/dismissals/dismissals";
import { addScar } from "../../src/core/scars/actions/add";
import { kanzaki, run } from "../../test/support/cli";
import { ModelServer } from "../../test/support/model-server";
import { filler, Repo } from "../../test/support/repo";

const times = <Item>(length: number, make: (index: number) => Item) => Array.from({ length }, (_, n) => make(n));
const textOf = (n: number) => `No \`old${n}x\``;
const ruleOf = (n: number) =>
  `- [ ] ${textOf(n)}\n\n  \`\`\`js bad\n  old${n}x();\n  \`\`\`\n\n  \`\`\`js good\n  keep();\n  \`\`\`\n`;

async function history(scale: number): Promise<Repo> {
  const files = times(2000 * scale, (n) => [`d${n % 100}/f${n}.js`, `habit${n % 8}(${n});\n${filler(20)}`]);
  const repo = Repo.with(times(30 * scale, ruleOf).join("\n")).write(Object.fromEntries(files));
  repo.git("add", ".");
  repo.commit({});
  const repository = requireRepository(await openProject(repo.root, { env: repo.env }));
  for (const [path] of files.slice(0, 40 * scale)) {
    await addScar(repository, { path, line: 1, kind: "reject" });
  }
  for (let n = 0; n < 50 * scale; n++) {
    const finding = { rule: textOf(n % 5), folder: "", path: files[n][0], quote: `fine(${n});`, place: String(n) };
    dismiss(repo.root, finding, "It is fine here.");
  }
  return repo;
}

async function main() {
  const model = await ModelServer.start();
  const rows = {};
  for (const scale of [1, 10]) {
    const repo = await history(scale);
    const timed = async (work: () => ReturnType<typeof run>) => {
      const [start, asked] = [performance.now(), model.requests.length];
      const { code, stderr } = await work();
      if (code !== 0) throw new Error(stderr);
      return { ms: performance.now() - start, requests: model.requests.length - asked };
    };
    const bare = await timed(() => run(repo, [process.execPath, "-e", ""]));
    for (const name of ["rules test", "rules test, again", "learn", "learn, again"]) {
      const { ms, requests } = await timed(() => kanzaki(repo, name.split(",")[0].split(" "), { env: model.env }));
      rows[`${name} (×${scale})`] = { ms: Math.round(ms), "× bare Node": Math.round(ms / bare.ms), requests };
    }
  }
  console.table(rows);
  model.stop();
}

void main();
