import { CODE, CODE_BUT_TESTS, PATTERNS } from "./code-patterns";

const preamble = `# Review rules

<!--
Each "- [ ]" line is a rule, in any language. !warn reports without blocking a commit.
A bracket after a heading limits its rules to those files. @forbid rules need no model.
@when saves tokens: the model reads a file for that rule only if a changed line matches.
Text outside this comment is background for the model: say what the project is.
-->
`;

export const code = `${preamble}
## Every file

- [ ] @forbid(/^(<{7}|>{7}) /) No merge conflict marker is left in
- [ ] @file No real password, token or key is written into a file @when${PATTERNS.secret}

  A placeholder, a public key, and a value made up for a test, an example or a local service do not count.

  \`\`\`js bad
  const database = connect({ host: "orders.prod.internal", password: "tea-4-two" });
  \`\`\`

  \`\`\`js good
  const database = connect({ host: "orders.prod.internal", password: process.env.DB_PASSWORD });
  \`\`\`

## Code and configuration ${CODE}

- [ ] !warn @bugs The change brings in no defect
- [ ] @file No test is switched off to get a pass @when${PATTERNS.switchedOff}

  That is: skipped, commented out, shut out by "only", or allowed to fail. A skip where a test cannot run, as on another platform, does not count.

  \`\`\`diff bad
  -it("rounds the tax down", () => {
  +it.skip("rounds the tax down", () => {
  \`\`\`

  \`\`\`diff good
  -it("follows a link", () => {
  +it.skipIf(isWindows)("follows a link", () => {
  \`\`\`

- [ ] !warn @file No test is deleted or weakened while the behaviour that it checked remains @when${PATTERNS.assertion}
- [ ] !warn No breakpoint is left in @forbid${PATTERNS.breakpoint}

<!--
This rule has the model read every change once more. To use it, move it out of this comment.

- [ ] !warn @change A fixed bug or a new branch of logic comes with a test that would fail without it

  Refactoring, wording, layout, logging and configuration need none. Nor does code in a part that has no tests.
-->

## Code other than tests ${CODE_BUT_TESTS}

- [ ] @file Outside input cannot inject into a query, a command, a path or HTML @when${PATTERNS.injection}

  Outside input comes from someone with fewer rights than the program: a request, an upload, a fetched page, or what another user stored. The arguments, environment, settings and files of whoever runs the program are not. It counts only if you can trace such input to the place.

  \`\`\`js bad
  db.query("SELECT * FROM users WHERE id = " + request.params.id);
  \`\`\`

  \`\`\`js good
  db.query("SELECT * FROM users WHERE id = ?", [request.params.id]);
  \`\`\`

- [ ] !warn @file A new endpoint checks who may call it, as those beside it do @when${PATTERNS.endpoint}
- [ ] !warn @file Secrets and personal data stay out of logs and error messages @when${PATTERNS.logged}

  An id, a path or a host's name is not personal data. Tests do not count.

  \`\`\`js bad
  log.info("Signed in", { email: user.email, password });
  \`\`\`

  \`\`\`js good
  log.info("Signed in", { userId: user.id });
  \`\`\`

- [ ] !warn @file A caught error is handled, logged or passed on @when${PATTERNS.caught}

  It may be dropped in a test, during clean-up, or where a comment says why.

  \`\`\`js bad
  await save(order).catch(() => {});
  \`\`\`

  \`\`\`js good
  await save(order).catch((cause) => Promise.reject(new SaveError(order.id, { cause })));
  \`\`\`

- [ ] !warn @file No stub or made-up value stands in for finished work @when${PATTERNS.unfinished}
`;

export const documents = `${preamble}
## Evidence

- [ ] @file A statistic or quotation names where it comes from

  \`\`\`md bad
  Most customers now order by phone, and returns have fallen by 40%.
  \`\`\`

  \`\`\`md good
  Returns fell by 40% between 2023 and 2024 (warehouse log, table 2).
  \`\`\`

- [ ] @file A conclusion claims no more than its evidence shows, and correlation is not called cause

  \`\`\`md bad
  App users spend more, so the app makes people spend more.
  \`\`\`

  \`\`\`md good
  App users spend more. We have not tested whether the app is the cause.
  \`\`\`

- [ ] @file Totals, percentages and dates agree with the figures that they come from

  \`\`\`md bad
  Of 200 orders, 30 were late, which is 25%.
  \`\`\`

  \`\`\`md good
  Of 200 orders, 30 were late, which is 15%.
  \`\`\`

- [ ] !warn @file A measurement gives its unit, its period and the size of its sample

## Clarity

- [ ] !warn @state @file One term is used for one thing, and an abbreviation is spelled out at first use
- [ ] !warn @state @file Each section, table or figure that the text points to exists
- [ ] !warn @change When a finding changes, the summary changes with it

## Leftovers

- [ ] @forbid(/^(<{7}|>{7}) /) No merge conflict marker is left in
- [ ] !warn @forbid(/\\b(TODO|TBD)\\b|citation needed/) No note to self is left in
`;

export const presentations = `${preamble}
## Message

- [ ] !warn @file A slide's title states its point, not only its topic

  \`\`\`md bad
  # Delivery times
  \`\`\`

  \`\`\`md good
  # Delivery is two days faster than last year
  \`\`\`

- [ ] !warn @file A slide makes one point, in few enough words to take in at a glance
- [ ] !warn @state @file The deck ends with what the audience should decide or do

## Data

- [ ] @file A chart or table names its source, its unit and its period
- [ ] @state @file A number is the same on every slide that shows it
- [ ] @file A forecast or an estimate is labelled as one

  \`\`\`md bad
  Sales next year: 12,000 units
  \`\`\`

  \`\`\`md good
  Sales next year (forecast): 12,000 units
  \`\`\`

- [ ] !warn @file A headline number comes with something to compare it to

## Before sharing

- [ ] @file Slides and speaker notes hold no personal data or remark that the audience should not see

  \`\`\`md bad
  <!-- Notes: skip this quickly, their buyer never understands numbers. -->
  \`\`\`

  \`\`\`md good
  <!-- Notes: pause here for questions. -->
  \`\`\`

- [ ] !warn @forbid(/\\b(TODO|TBD)\\b|[Ll]orem ipsum/) No placeholder is left in
`;
