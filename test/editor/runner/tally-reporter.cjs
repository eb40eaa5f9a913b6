const { appendFileSync } = require("node:fs");
const { reporters } = require("mocha").default;

/** The spec reporter, which also writes each outcome to a file as it happens, so that a crash loses none. */
module.exports = class TallyReporter extends reporters.Spec {
  constructor(runner, options) {
    super(runner, options);

    const file = process.env.TEST_TALLY;
    for (const event of ["pass", "fail", "pending", "end"]) {
      runner.on(event, () => appendFileSync(file, `${event}\n`));
    }
    // A stage that is stopped never prints its list of failures.
    runner.on("fail", (_, error) => console.log(String(error.message).replace(/^/gm, "        ")));
  }
};
