// Each scar command, hook and MCP tool, through the built commands, at the usual size and at ten times that.
import { spawnSync } from "node:child_process";
import { loadavg } from "node:os";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { fileNameFor } from "../../src/core/agents/hooks/marks";
import { appendEdit } from "../../src/core/edit-log/log";
import { playAgent } from "../../test/support/delegate";
import { ModelServer } from "../../test/support/model-server";
import { filler, Repo } from "../../test/support/repo";
import { command } from "../command.mjs";

const SIZES = {
  usual: { files: 2000, lines: 5000, scars: 50, edits: 50, changed: 20 },
  "ten times": { files: 20_000, lines: 50_000, scars: 500, edits: 500, changed: 200 },
};
const RULES = "- [ ] @forbid(/debugger/) No debugger is left\n";
const rows: Record<string, Record<string, number>> = {};

const times = <Item>(length: number, make: (n: number) => Item) => Array.from({ length }, (_, n) => make(n));
const filesOf = (count: number, text: (n: number) => string) =>
  Object.fromEntries(times(count, (n) => [`d${n % 100}/f${n}.js`, text(n)]));

async function measure(size: string, { files, lines, scars, edits, changed }: typeof SIZES.usual) {
  const long = filler(lines);
  const repo = Repo.with(RULES, { "long.ts": long, "data.json": "{}\n" });
  repo.write(filesOf(files, (n) => filler(30, `v${n}_`))).git("add", "--all");
  repo.git("-c", "gc.auto=0", "commit", "--quiet", "--message", "Files");

  async function time<Result>(name: string, work: () => Result | Promise<Result>) {
    const start = performance.now();
    const result = await work();
    (rows[name] ??= {})[size] = Math.round(performance.now() - start);
    return result;
  }
  function kizu(args: string[], event?: object) {
    const [program, ...rest] = command("kizu", ...args);
    const input = JSON.stringify({ session_id: "bench", cwd: repo.root, ...event });
    const { status, stdout, stderr } = spawnSync(program, rest, { cwd: repo.root, env: repo.env, input });
    if (status !== 0 || stderr.includes("failed")) {
      throw new Error(stderr.toString());
    }
    return stdout.toString();
  }
  const scar = (name: string, ...args: string[]) => time(name, () => kizu(["scar", ...args]));
  const prompt = (...flags: string[]) => kizu(["hook-log-event", ...flags], { hook_event_name: "UserPromptSubmit" });
  const stop = (...flags: string[]) => kizu(["hook-stop", ...flags], { hook_event_name: "Stop" });
  async function edit(name: string) {
    const call = { tool_name: "Edit", tool_use_id: name, tool_input: { file_path: "long.ts" } };
    await time("before an edit", () => kizu(["hook-log-event"], { hook_event_name: "PreToolUse", ...call }));
    repo.write({ "long.ts": `${repo.read("long.ts")}more();\n` });
    await time(name, () => kizu(["hook-post-tool"], { hook_event_name: "PostToolUse", ...call }));
  }

  await time("bare Node", () => spawnSync(process.execPath, ["-e", "0"]));
  await scar("list, none", "list");
  await scar("add, short file", "add", "d0/f0.js:9", "--ask");
  const added = await scar("add, long file", "add", `long.ts:${lines - 9}`, "--ask");
  await scar("resolve, long file", "resolve", added.split(" ")[2]);
  await edit("after an edit");
  await time("prompt", prompt);
  await time("stop", stop);
  await scar("resolve by place", "resolve", "d0/f0.js:9");

  // Scars spread over many files, then crowded into one.
  repo.write(filesOf(scars, (n) => `// @kizu[ask]: why\n${filler(30, `v${n}_`)}`));
  await scar("list, many files, just typed", "list");
  const listed = JSON.parse(await scar("list, many files", "list", "--json"));
  await scar("resolve one of many", "resolve", listed.scars[0].id);
  await time("stop, many files", stop);
  await scar("resolve all, many files", "resolve", "--all");
  repo.write({ "long.ts": long.replace(/^const line\d*00 /gm, "// @kizu[ask]: why\n$&") });
  await scar("list, one file, just typed", "list");
  await edit("after an edit, many scars");

  // Another agent has filled the log with edits to that file.
  kizu(["hook-log-event"], { session_id: "other", hook_event_name: "UserPromptSubmit" });
  for (let n = 0; n < edits; n++) {
    const [before, after] = [n, n + 1].map((it) => Buffer.from(`${long}edit(${it});\n`));
    const facts = { time: Date.now(), agent: "codex", session: fileNameFor("other"), tool: "Edit" } as const;
    appendEdit(repo.path(".git"), { ...facts, path: "long.ts", before, after });
  }
  await time("stop, two agents and a full log", stop);
  await scar("resolve all, one file", "resolve", "--all");

  await time("prompt, with the gate", () => prompt("--review"));
  repo.write(filesOf(changed, (n) => filler(40, `v${n}_`)));
  await time("stop, with the gate", () => stop("--review"));

  repo.write({ ".kanzaki/rules.md": `${RULES}- [ ] @file No \`oops\`\n` });
  const model = await ModelServer.start();
  const [program, ...args] = command("kanzaki", "mcp");
  const client = new Client({ name: "bench", version: "1" });
  const env = { ...repo.env, ...model.env } as Record<string, string>;
  await time("MCP start", () =>
    client.connect(new StdioClientTransport({ command: program, args, cwd: repo.root, env })),
  );
  async function call(name: string, input = {}) {
    const result = await client.callTool({ name, arguments: input });
    if (result.isError) {
      throw new Error(JSON.stringify(result.content));
    }
    return result;
  }
  await time("MCP get_rules", () => call("get_rules", { path: "d0/new.js" }));
  await time("MCP review", () => call("review"));
  await time("MCP, a whole delegated review", () => playAgent(call));
  await Promise.all([client.close(), model.stop()]);
}

async function main() {
  for (const [size, input] of Object.entries(SIZES)) {
    await measure(size, input);
  }
  console.table(rows);
  console.log(`Times are in ms, from one run each. Load average: ${loadavg()[0].toFixed(1)}`);
}

void main();
