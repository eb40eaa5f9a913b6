// `kizu` in tmux, in a repository of 20,000 files. A time ends when tmux has the text from the program.
import { spawn } from "node:child_process";
import { loadavg } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { provideProgram } from "../../test/support/provide-program";
import { filler, Repo } from "../../test/support/repo";
import { KIZU, Tmux } from "../../test/support/tmux";
import { median, round } from "../command.mjs";
import { idleCost } from "../idle";

const RUNS = 21;
const pathOf = (index: number) => `src${index % 2000}/file${index}.ts`;

/** A client in control mode, which hears a pane's output and types with no process for each. */
function listen(program: string, tmux: Tmux) {
  const client = spawn(program, ["-S", tmux.socket, "-C", "attach"]);
  let heard = "";
  let onOutput = () => {};
  client.stdout.setEncoding("utf8").on("data", (text) => ((heard += text), onOutput()));
  const send = (command: string) => void client.stdin.write(`${command}\n`);

  function time(act: () => unknown, expected: string): Promise<number> {
    const start = performance.now();
    heard = "";
    act();
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`The screen never showed ${expected}.`)), 30_000);
      onOutput = () => heard.includes(expected) && (clearTimeout(timer), resolve(performance.now() - start));
    });
  }
  return { send, time };
}

async function sample(measure: (index: number) => Promise<number>, restMs: number, runs = RUNS) {
  const times: number[] = [];
  for (let index = 0; index < runs; index++) {
    times.push(await measure(index));
    await sleep(restMs);
  }
  return { "median ms": round(median(times)), "worst ms": round(Math.max(...times)) };
}

async function main(program: string): Promise<void> {
  const files = Object.fromEntries(Array.from({ length: 20_000 }, (_, n) => [pathOf(n), `${filler(20)}// ${n}\n`]));
  const repo = Repo.empty().write({ ...files, "5000.ts": filler(5000) });
  repo.git("config", "gc.auto", "0");
  repo.git("add", ".");
  repo.git("commit", "--quiet", "--message", "Start");
  // Git reads a file again for as long as it is no older than the index.
  await sleep(1100);
  repo.git("status");

  const tmux = new Tmux(program, repo, { size: [160, 50], command: ["sleep", "1000"] });
  try {
    const { send, time } = listen(program, tmux);
    const restart = (command: string[]) => () => send(`respawn-pane -k ${command.map((it) => `'${it}'`).join(" ")}`);
    await sleep(500);
    const bareNode = [process.execPath, "-e", "console.log(1+1+`ready`);setTimeout(()=>{},1e6)"];
    console.table({
      "start of bare Node": await sample(() => time(restart(bareNode), "2ready"), 300, 5),
      "start, to the first frame": await sample(() => time(restart(KIZU), "FOLLOWING"), 1500, 5),
    });

    const write = async (name: string, path: (index: number) => string, lines: number) => {
      const text = filler(lines);
      // A file that is new is shown from its first line.
      repo.write({ [path(-1)]: text });
      await sleep(2000);
      return sample((n) => time(() => repo.write({ [path(n)]: `${text}${name}${n}x;\n` }), `${name}${n}x`), 400);
    };
    console.log("From a write to the screen:");
    console.table({
      "a file that changed before": await write("again", () => pathOf(1), 20),
      "a file's first change": await write("first", (n) => pathOf(100 + n), 20),
      "a new file in a new folder": await write("fresh", (n) => `new${n}/a.ts`, 20),
      "a 5,000-line file": await write("longer", () => "5000.ts", 5000),
      "a 20,000-line diff": await write("longest", () => "20000.ts", 20_000),
    });

    const scroll = async (lines: number) => {
      await time(() => repo.write({ [`scroll${lines}.ts`]: filler(lines, `s${lines}_`) }), `s${lines}_1`);
      await sleep(4000);
      send("send-keys G");
      await sleep(300);
      const key = (name: string) => time(() => send(`send-keys ${name}`), "?2026l");
      const times = await sample((n) => key(n % 6 < 3 ? "PPage" : "NPage"), 30, 60);
      send("send-keys f");
      await sleep(300);
      return times;
    };
    const [short, long] = [await scroll(200), await scroll(20_000)];
    console.log("From a key to the next page:");
    console.table({
      "200 lines": short,
      "20,000 lines": { ...long, "× short": round(long["median ms"] / short["median ms"]) },
    });

    if (process.platform === "linux") {
      console.log(`Idle: ${await idleCost(tmux.variable("pane_pid"))}.`);
    }
    console.log(`Load average: ${round(loadavg()[0])}`);
  } finally {
    tmux.stop();
  }
}

void provideProgram("tmux").then((program) => program && main(program));
