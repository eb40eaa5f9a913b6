import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import iconv from "iconv-lite";
import * as vscode from "vscode";
import { documentOf } from "../../../src/extension/watch/diff/sides";
import { kanzaki } from "../../support/cli";
import type { ModelServer } from "../../support/model-server";
import { Repo } from "../../support/repo";
import { useTmux, type Tmux } from "../../support/tmux";
import { eventually } from "../support/eventually";
import { expectRow, open, problems, run, useKanzaki } from "../support/kanzaki";

const RULES = "- [ ] @forbid(/Привет/) No greeting\n- [ ] No `eval`\n";
const OLD = ["// Начало", "start();"];
const NEW = [...OLD, "eval(input);", 'say("Привет");'];
const MOVED = ["// Первая", "// Вторая", ...NEW];

const file = (lines: string[]) => ({ "a.js": iconv.encode(`${lines.join("\r\n")}\r\n`, "windows-1251") });

/** Each finding as "line | text of the line | rule". */
const findingsFrom = (line: number) => [
  `${line} | eval(input); | No \`eval\``,
  `${line + 1} | say("Привет"); | No greeting`,
];

describe("the command line, the editor and the terminal view", () => {
  let model: ModelServer;
  useKanzaki((it) => (model = it));
  const openTerminal = useTmux();
  const env = () => ({ ...model.env, ELECTRON_RUN_AS_NODE: "1" });

  async function onCommandLine(repo: Repo): Promise<string[]> {
    const { stdout } = await kanzaki(repo, ["check", "--working-tree", "--no-emit-feedback"], { env: env() });
    const findings = [...stdout.matchAll(/^a\.js:(\d+)\S* +error +(.*?) +\[\w+\]\n(?: {4}.*\n)*? {4}> (.*)/gm)];
    return findings.map(([, line, rule, text]) => `${line} | ${text} | ${rule}`).sort();
  }

  /** The lines and rules are those in Problems, and the text is the live diff's. */
  function inEditor(repo: Repo): string[] {
    return problems(repo.root).map((problem) => {
      const [, line, rule] = /^a\.js:(\d+) Error (.*)/.exec(problem) ?? assert.fail(problem);
      return `${line} | ${documentOf("after")?.lineAt(Number(line) - 1).text} | ${rule}`;
    });
  }

  function inTerminal(tmux: Tmux): string[] {
    const findings = [...tmux.screen().matchAll(/(\d+)[ ▸]\+ (.*?) *\n.*✗ error {2}(.*?) *$/gm)];
    return findings.map(([, line, text, rule]) => `${line} | ${text} | ${rule}`);
  }

  it("agree on the text, the lines and the findings of a windows-1251 file with CRLF, after its lines move too", async () => {
    const repo = Repo.with(RULES, { ".gitattributes": "*.js encoding=windows-1251\n", ...file(OLD) });
    await open(repo.write(file(NEW)));
    const tmux = openTerminal(repo, { env: env(), size: [110, 40] });
    const root = vscode.Uri.file(repo.root);

    async function expectAgreement(expected: string[]): Promise<void> {
      await eventually(() => assert.deepEqual([inEditor(repo), inTerminal(tmux)], [expected, expected]));
      assert.deepEqual(await onCommandLine(repo), expected);
    }

    await run("kanzaki.watch", root);
    await run("kanzaki.reviewWorkingTree", root);
    await tmux.shows(/Привет/);
    tmux.press("v");
    await expectAgreement(findingsFrom(3));
    await expectRow(/^Failed: 2 errors[^]*a\.js:4 \| say\("Привет"\);/);
    await tmux.shows(/Failed: 2 errors/);
    assert.match(model.sent, /Привет/);
    assert.equal(model.asked("verdicts").length, 1, "All three ask the same question, so two find it in the cache.");

    // In one step, or a view might read the file while it is empty.
    repo.write({ ".git/next": file(MOVED)["a.js"] });
    renameSync(repo.path(".git/next"), repo.path("a.js"));
    await expectAgreement(findingsFrom(5));
    await expectRow(/^Out of date/);
    await tmux.shows(/Review out of date/);
  });
});
