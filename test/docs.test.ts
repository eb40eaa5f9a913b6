// The docs are a manual, so their samples are run and their names are looked up.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { lexer, marked, type Token, type Tokens } from "marked";
import { parseRules } from "../src/core/rules/parse/parse-rules";
import { confineAgent, installAgent } from "./support/agent-cli";
import { kanzaki, run } from "./support/cli";
import { type ModelServer, useModel } from "./support/model-server";
import { Repo, tempFolder } from "./support/repo";

const PROJECT = join(__dirname, "..");
const PAGES = [
  ...readdirSync(PROJECT),
  ...readdirSync(join(PROJECT, "docs")).map((name) => `docs/${name}`),
  "plugin/README.md",
].filter((path) => path.endsWith(".md"));

/** These would rebuild the project under the tests' feet, or are run where their slow set-up is. */
const RUN_ELSEWHERE = /^(npm |kanzaki refine )/;

function tokensOf<Found extends Token>(path: string, type: Found["type"]): Found[] {
  const found: Found[] = [];
  marked.walkTokens(lexer(readFileSync(join(PROJECT, path), "utf8")), (token) => {
    if (token.type === type) found.push(token as Found);
  });
  return found;
}

function commandsOf(page: string): string[] {
  return tokensOf<Tokens.Code>(page, "code").flatMap(({ lang, text }) =>
    lang === "sh" ? text.split("\n") : lang === "console" ? (text.match(/(?<=^\$ ).*/gm) ?? []) : [],
  );
}

describe("the docs", () => {
  it("link only to pages and headings that exist", () => {
    const slugOf = ({ text }: Tokens.Heading) =>
      text
        .toLowerCase()
        .replace(/[^\p{L}\d -]/gu, "")
        .replaceAll(" ", "-");
    const broken = PAGES.flatMap((page) =>
      [...tokensOf<Tokens.Link>(page, "link"), ...tokensOf<Tokens.Image>(page, "image")]
        .filter(({ href }) => {
          const [file, anchor] = href.split("#");
          const target = file ? join(dirname(page), file) : page;
          const isThere = () => !anchor || tokensOf<Tokens.Heading>(target, "heading").map(slugOf).includes(anchor);
          return !href.startsWith("http") && !(existsSync(join(PROJECT, target)) && isThere());
        })
        .map(({ href }) => `${page}: ${href}`),
    );
    assert.deepEqual(broken, []);
  });

  it("have rule samples that a review reads, with a rule for each checkbox", async () => {
    const samples = PAGES.flatMap((page) => tokensOf<Tokens.Code>(page, "code")).filter((it) => it.lang === "markdown");
    assert.ok(samples.length > 3);
    for (const { text } of samples) {
      assert.equal(parseRules(text).rules.length, text.match(/^- \[ \]/gm)!.length);
    }
    const files = Object.fromEntries(samples.map(({ text }, index) => [`${index}/.kanzaki/rules.md`, text]));
    assert.match((await kanzaki(Repo.empty().commit(files), ["rules", "check"])).stdout, /no format error/);
  });

  it("name every command and flag, and none that does not exist", async () => {
    const flags = new Map<string, string[]>();
    async function explore(words: string[]): Promise<void> {
      const [name, ...args] = words;
      const program = join(PROJECT, "dist", `${name}.js`);
      const { stdout } = await run(new Repo(), [process.execPath, program, ...args, "--help"]);
      flags.set(words.join(" "), stdout.match(/(?<=^ {2}(-\w, )?)--[\w-]+|(?<=^ {2})-\w\b/gm)!);
      const below = stdout.split("Commands:")[1]?.match(/(?<=^ {2})(?!help\b)[a-z][\w-]+/gm) ?? [];
      await Promise.all(below.map((command) => explore([...words, command])));
    }
    await Promise.all([explore(["kanzaki"]), explore(["kizu"])]);

    const ours = PAGES.filter((page) => page !== "docs/coming-from.md");
    const spans = ours.flatMap((page) => [
      ...tokensOf<Tokens.Codespan>(page, "codespan").map(({ text }) => text),
      ...commandsOf(page).map((line) => line.replace(/\s*#.*/, "")),
    ]);
    const unknown = spans.filter((span) => {
      const [, command, rest] =
        /^((?:kanzaki|kizu)(?: (?:rules|scar))?(?: [a-z][a-z-]+(?<!-))?)( .*)?$/.exec(span) ?? [];
      const used = rest?.match(/(?<=[ [])--?[a-z][\w-]*/g) ?? [];
      return command && !(flags.has(command) && used.every((flag) => flags.get(command)!.includes(flag)));
    });
    assert.deepEqual(unknown, []);

    const words = new Set(spans.flatMap((span) => span.split(/[\s,[\]]+/)));
    const names = [...flags].flatMap(([command, own]) => [command.split(" ").at(-1)!, ...own]);
    assert.deepEqual([...new Set(names.filter((name) => !words.has(name) && !/^(-\w|--help)$/.test(name)))], []);
  });

  it("name only npm scripts that exist", () => {
    const { scripts } = JSON.parse(readFileSync(join(PROJECT, "package.json"), "utf8"));
    const named = PAGES.flatMap(
      (page) => readFileSync(join(PROJECT, page), "utf8").match(/(?<=npm run )[\w:-]+/g) ?? [],
    );
    assert.deepEqual(
      named.filter((name) => !(name in scripts)),
      [],
    );
  });

  describe("have commands that succeed, one after the other, in", () => {
    let model: ModelServer;
    const bin = tempFolder();
    useModel((started) => (model = started));
    before(async function () {
      if (process.platform === "win32") this.skip();
      this.timeout(300_000);
      await installAgent("claude");
      for (const name of ["kanzaki", "kizu"]) {
        symlinkSync(join(PROJECT, "dist", `${name}.js`), join(bin, name));
      }
    });

    for (const page of PAGES) {
      const commands = commandsOf(page).filter((line) => !RUN_ELSEWHERE.test(line));
      if (commands.length === 0) continue;

      it(page, async () => {
        const repo = Repo.empty().commit({ "CLAUDE.md": "Call no `eval`.\n", ".claude/settings.json": "{}\n" });
        symlinkSync(join(PROJECT, "plugin"), repo.path("plugin"));
        const claude = await confineAgent("claude", repo, model.url);
        // The README begins with no rules and no login, the hunt with no rules, and the other pages with a finding.
        const isFirstUse = page.startsWith("README");
        const access = isFirstUse ? { OPENAI_BASE_URL: model.url } : model.env;
        const env = { ...claude.env, ...access, PATH: bin + delimiter + claude.env.PATH };
        try {
          repo.write({ "notes.md": "A note.\n" });
          const id = isFirstUse || page === "docs/bugs.md" ? "" : await findingIn(repo);
          for (const line of commands) {
            const command = line.replace(/\b[0-9a-f]{8}\b/, id);
            const { code, stdout, stderr } = await run(repo, ["sh", "-c", command], { env, input: "sk-dummy-key\n" });
            // A review that finds the staged fault exits with 1.
            assert.equal(/^Failed: /m.test(stdout) && code === 1 ? 0 : code, 0, `${command}\n${stdout}${stderr}`);
          }
        } finally {
          claude.stop();
        }
      }).timeout(90_000);
    }
  });
});

async function findingIn(repo: Repo): Promise<string> {
  repo.stage({ ".kanzaki/rules.md": "- [ ] @forbid(/debugger/) No breakpoint\n", "a.js": "debugger;\n" });
  return JSON.parse((await kanzaki(repo, ["check", "--format", "json"])).stdout).findings[0].id;
}
