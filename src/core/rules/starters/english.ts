const preamble = `# Review rules

<!--
Each "- [ ]" line is a rule, in any language. !warn reports without blocking a commit.
A bracket after a heading limits its rules to those files. @forbid rules need no model.
Text outside this comment is background for the model: say what the project is.
-->
`;

export const code = `${preamble}
## Every file

- [ ] @forbid(/^(<{7}|>{7}) /) No merge conflict marker is left in
- [ ] @file No password, token or key is written into a file

  \`\`\`js bad
  const database = connect({ user: "shop", password: "tea-4-two" });
  \`\`\`

  \`\`\`js good
  const database = connect({ user: "shop", password: process.env.DB_PASSWORD });
  \`\`\`

- [ ] !warn @file No placeholder, stub or debugging leftover stands in for finished work

## Code (\`!*.md\`, \`!*.txt\`)

- [ ] @file Outside input never reaches a query, a command, a path or HTML unchecked

  \`\`\`js bad
  db.query("SELECT * FROM users WHERE id = " + request.params.id);
  \`\`\`

  \`\`\`js good
  db.query("SELECT * FROM users WHERE id = ?", [request.params.id]);
  \`\`\`

- [ ] @change A new way to read or change data checks that the caller is allowed to
- [ ] @file Secrets and personal data stay out of logs and error messages

  \`\`\`js bad
  log.info("Signed in", { email: user.email, password });
  \`\`\`

  \`\`\`js good
  log.info("Signed in", { userId: user.id });
  \`\`\`

- [ ] @file An error is handled or passed on, never silently dropped

  \`\`\`js bad
  await save(order).catch(() => {});
  \`\`\`

  \`\`\`js good
  await save(order).catch((cause) => Promise.reject(new SaveError(order.id, { cause })));
  \`\`\`

- [ ] @file Asynchronous work is awaited, and what is opened or locked is released on every path
- [ ] !warn @file Missing values, empty collections and the ends of a range are handled
- [ ] @change No test is deleted, skipped or weakened so that failing code passes

  \`\`\`diff bad
  -it("rounds the tax down", () => {
  +it.skip("rounds the tax down", () => {
  \`\`\`

  \`\`\`diff good
  -it("rounds tax", () => {
  +it("rounds the tax down", () => {
  \`\`\`

- [ ] !warn @change A change in behaviour comes with a test that would fail without it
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
