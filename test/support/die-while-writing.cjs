// Preloaded into a command, it kills the process halfway through the write that DIE_AT_WRITE counts to.
const fs = require("node:fs");

let writes = 0;
const { writeFileSync, renameSync } = fs;
const isFatal = () => ++writes === Number(process.env.DIE_AT_WRITE);

// Appending goes through this too.
fs.writeFileSync = (path, content, options) => {
  if (isFatal()) {
    writeFileSync(path, content.slice(0, content.length / 2), options);
    process.kill(process.pid, "SIGKILL");
  }
  writeFileSync(path, content, options);
};

fs.renameSync = (from, to) => {
  if (isFatal()) {
    process.kill(process.pid, "SIGKILL");
  }
  renameSync(from, to);
};
