// Preloaded into a command. Kills it at its KILL_AT-th change to a file: halfway through a write, or before anything else.
const fs = require("node:fs");

let left = Number(process.env.KILL_AT);
let depth = 0;

for (const name of ["writeFileSync", "writeSync", "ftruncateSync", "truncateSync", "renameSync", "unlinkSync"]) {
  const original = fs[name];
  fs[name] = (target, content, ...rest) => {
    const isMark = name === "writeFileSync" && content.length === 0;
    if (depth === 0 && !isMark && --left === 0) {
      const half = content?.slice?.(0, content.length / 2);
      if (name === "writeFileSync") {
        original(target, half, rest[0]);
      } else if (name === "writeSync") {
        original(target, half, 0, half.length, rest[2]);
      }
      process.kill(process.pid, "SIGKILL");
    }
    depth++;
    try {
      return original(target, content, ...rest);
    } finally {
      depth--;
    }
  };
}
