// What a hook costs, as multiples of the start of bare Node in the same run. CPU time holds up on a busy machine.
import { spawnSync } from "node:child_process";
import { loadavg } from "node:os";
import { filler, Repo } from "../../test/support/repo";
import { command, median, round } from "../command.mjs";

const ROUNDS = 60;
const repo = Repo.with(
  "- [ ] @forbid(/debugger/) No debugger is left\n",
  Object.fromEntries(Array.from({ length: 2000 }, (_, n) => [`d${n % 40}/f${n}.js`, filler(100)])),
);
const samples: Record<string, { wall: number; cpu: number }[]> = {};

/** Bash's `time` counts the CPU time of the process's children too. */
function time(name: string, argv: string[], event: object = {}) {
  const input = JSON.stringify({ session_id: "bench", cwd: repo.root, ...event });
  const script = 'TIMEFORMAT="%3R %3U %3S"; time "$@"';
  const { stderr } = spawnSync("bash", ["-c", script, "-", ...argv], {
    cwd: repo.root,
    env: repo.env,
    input,
    encoding: "utf8",
  });
  if (!/^[\d. ]+\n$/.test(stderr)) {
    throw new Error(stderr);
  }
  const [wall, user, system] = stderr.split(" ").map((seconds) => Number(seconds) * 1000);
  (samples[name] ??= []).push({ wall, cpu: user + system });
}

function edit(name: string, content: string) {
  const call = { tool_name: "Write", tool_use_id: crypto.randomUUID(), tool_input: { file_path: "a.js", content } };
  time("bare Node", [process.execPath, repo.path(".git/empty.js")]);
  time("before an edit", command("kizu", "hook-log-event"), { hook_event_name: "PreToolUse", ...call });
  repo.write({ "a.js": content });
  time(name, command("kizu", "hook-post-tool"), { hook_event_name: "PostToolUse", ...call });
}

// The log is full, so each edit also prunes it.
for (let index = 0; index < 500; index++) {
  repo.write({ [`.git/kanzaki/edits/${1e12 + index}-1-0000-0.edit`]: "", ".git/empty.js": "" });
}
for (let count = 0; count < ROUNDS; count++) {
  edit("after an edit", filler(1000, `v${count}_`));
}
for (let count = 0; count < ROUNDS / 6; count++) {
  repo.write({ "a.js": "// @kizu[ask]: why\na();\n" });
  edit("after an edit, with a scar", `// @kizu[ask]: why\n${filler(1000, `s${count}_`)}`);
  repo.write({ "a.js": "" });
  time("prompt", command("kizu", "hook-log-event"), { hook_event_name: "UserPromptSubmit" });
  time("stop", command("kizu", "hook-stop"), { hook_event_name: "Stop" });
  time("prompt, with the gate", command("kizu", "hook-log-event", "--review"), { hook_event_name: "UserPromptSubmit" });
  edit("after an edit, with the gate", filler(1000, `g${count}_`));
  time("stop, with the gate", command("kizu", "hook-stop", "--review"), { hook_event_name: "Stop" });
}

repo.write(
  Object.fromEntries(Array.from({ length: 20_000 }, (_, n) => [`out/d${n % 200}/f${n}.js`, filler(100, `u${n}_`)])),
);
for (let count = 0; count < ROUNDS / 6; count++) {
  const prompt = command("kizu", "hook-log-event", "--review");
  time("prompt, with the gate and 20,000 untracked files", prompt, { hook_event_name: "UserPromptSubmit" });
  time("stop, with the gate and 20,000 untracked files", command("kizu", "hook-stop", "--review"), {
    hook_event_name: "Stop",
  });
}

const typical = (name: string, kind: "wall" | "cpu") => median(samples[name].map((sample) => sample[kind]));
const row = (name: string) => ({
  ms: Math.round(typical(name, "wall")),
  "x bare Node": round(typical(name, "wall") / typical("bare Node", "wall")),
  "CPU ms": Math.round(typical(name, "cpu")),
  "x bare Node's CPU": round(typical(name, "cpu") / typical("bare Node", "cpu")),
});
console.table(Object.fromEntries(Object.keys(samples).map((name) => [name, row(name)])));
console.log(`Load average: ${loadavg()[0].toFixed(1)}`);
