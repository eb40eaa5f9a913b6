// The examples of the code starter, in the languages that a project may be written in.

/** For each rule, bad code and good code. Those of `skip` are diffs. */
export interface CodeExamples {
  /** Without their dots. The first names the fence. */
  extensions: string[];
  secret: [string, string];
  skip: [string, string];
  injection: [string, string];
  logged: [string, string];
  caught: [string, string];
}

export const CODE_EXAMPLES: CodeExamples[] = [
  {
    extensions: ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte", "astro"],
    secret: [
      `const database = connect({ host: "orders.prod.internal", password: "tea-4-two" });`,
      `const database = connect({ host: "orders.prod.internal", password: process.env.DB_PASSWORD });`,
    ],
    skip: [
      `-it("rounds the tax down", () => {\n+it.skip("rounds the tax down", () => {`,
      `-it("follows a link", () => {\n+it.skipIf(isWindows)("follows a link", () => {`,
    ],
    injection: [
      `db.query("SELECT * FROM users WHERE id = " + request.params.id);`,
      `db.query("SELECT * FROM users WHERE id = ?", [request.params.id]);`,
    ],
    logged: [`log.info("Signed in", { email: user.email, password });`, `log.info("Signed in", { userId: user.id });`],
    caught: [
      `await save(order).catch(() => {});`,
      `await save(order).catch((cause) => Promise.reject(new SaveError(order.id, { cause })));`,
    ],
  },
  {
    extensions: ["py"],
    secret: [
      `database = connect(host="orders.prod.internal", password="tea-4-two")`,
      `database = connect(host="orders.prod.internal", password=os.environ["DB_PASSWORD"])`,
    ],
    skip: [
      `+@pytest.mark.skip\n def test_rounds_the_tax_down():`,
      `+@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")\n def test_follows_a_link():`,
    ],
    injection: [
      `cursor.execute("SELECT * FROM users WHERE id = " + request.args["id"])`,
      `cursor.execute("SELECT * FROM users WHERE id = %s", [request.args["id"]])`,
    ],
    logged: [`log.info("Signed in: %s %s", user.email, password)`, `log.info("Signed in: %s", user.id)`],
    caught: [
      `try:\n    save(order)\nexcept OSError:\n    pass`,
      `try:\n    save(order)\nexcept OSError as cause:\n    raise SaveError(order.id) from cause`,
    ],
  },
  {
    extensions: ["go"],
    secret: [
      `config := Config{Host: "orders.prod.internal", Password: "tea-4-two"}`,
      `config := Config{Host: "orders.prod.internal", Password: os.Getenv("DB_PASSWORD")}`,
    ],
    skip: [
      ` func TestRoundsTheTaxDown(t *testing.T) {\n+    t.Skip()`,
      ` func TestFollowsALink(t *testing.T) {\n+    if runtime.GOOS == "windows" {\n+        t.Skip("needs symbolic links")\n+    }`,
    ],
    injection: [
      `rows, err := db.Query("SELECT * FROM users WHERE id = " + request.FormValue("id"))`,
      `rows, err := db.Query("SELECT * FROM users WHERE id = ?", request.FormValue("id"))`,
    ],
    logged: [`log.Printf("signed in: %s %s", user.Email, password)`, `log.Printf("signed in: %d", user.ID)`],
    caught: [`_ = save(order)`, `if err := save(order); err != nil {\n    return fmt.Errorf("save order: %w", err)\n}`],
  },
  {
    extensions: ["rs"],
    secret: [
      `let config = Config { host: "orders.prod.internal", password: "tea-4-two" };`,
      `let config = Config { host: "orders.prod.internal", password: &env::var("DB_PASSWORD")? };`,
    ],
    skip: [
      `+#[ignore]\n fn rounds_the_tax_down() {`,
      `+#[cfg_attr(windows, ignore = "needs symbolic links")]\n fn follows_a_link() {`,
    ],
    injection: [
      `sqlx::query(&format!("SELECT * FROM users WHERE name = '{}'", request.param("name")))`,
      `sqlx::query("SELECT * FROM users WHERE name = ?").bind(request.param("name"))`,
    ],
    logged: [`log::info!("signed in: {} {}", user.email, password);`, `log::info!("signed in: {}", user.id);`],
    caught: [`save(&order).ok();`, `save(&order).context("save the order")?;`],
  },
  {
    extensions: ["java"],
    secret: [
      `var database = Database.at("orders.prod.internal").password("tea-4-two");`,
      `var database = Database.at("orders.prod.internal").password(System.getenv("DB_PASSWORD"));`,
    ],
    skip: [`+@Disabled\n void roundsTheTaxDown() {`, `+@DisabledOnOs(OS.WINDOWS)\n void followsALink() {`],
    injection: [
      `jdbc.queryForList("SELECT * FROM users WHERE id = " + request.getParameter("id"));`,
      `jdbc.queryForList("SELECT * FROM users WHERE id = ?", request.getParameter("id"));`,
    ],
    logged: [`log.info("Signed in: {} {}", user.email(), password);`, `log.info("Signed in: {}", user.id());`],
    caught: [
      `try { save(order); } catch (IOException e) {}`,
      `try { save(order); } catch (IOException e) { throw new SaveException(order.id(), e); }`,
    ],
  },
  {
    extensions: ["kt"],
    secret: [
      `val database = connect(host = "orders.prod.internal", password = "tea-4-two")`,
      `val database = connect(host = "orders.prod.internal", password = System.getenv("DB_PASSWORD"))`,
    ],
    skip: [`+@Disabled\n fun roundsTheTaxDown() {`, `+@DisabledOnOs(OS.WINDOWS)\n fun followsALink() {`],
    injection: [
      `jdbc.queryForList("SELECT * FROM users WHERE id = " + request.getParameter("id"))`,
      `jdbc.queryForList("SELECT * FROM users WHERE id = ?", request.getParameter("id"))`,
    ],
    logged: [`log.info("Signed in: {} {}", user.email, password)`, `log.info("Signed in: {}", user.id)`],
    caught: [
      `try { save(order) } catch (e: IOException) {}`,
      `try { save(order) } catch (e: IOException) { throw SaveException(order.id, e) }`,
    ],
  },
  {
    extensions: ["cs"],
    secret: [
      `var database = Connect(host: "orders.prod.internal", password: "tea-4-two");`,
      `var database = Connect(host: "orders.prod.internal", password: configuration["DbPassword"]);`,
    ],
    skip: [
      `-[Fact]\n+[Fact(Skip = "fails")]\n public void RoundsTheTaxDown()`,
      `+Skip.If(OperatingSystem.IsWindows(), "Needs symbolic links");`,
    ],
    injection: [
      `db.Query("SELECT * FROM users WHERE id = " + Request.Query["id"]);`,
      `db.Query("SELECT * FROM users WHERE id = @id", new { id = Request.Query["id"].ToString() });`,
    ],
    logged: [
      `logger.LogInformation("Signed in: {Email} {Password}", user.Email, password);`,
      `logger.LogInformation("Signed in: {Id}", user.Id);`,
    ],
    caught: [
      `try { Save(order); } catch (IOException) { }`,
      `try { Save(order); } catch (IOException e) { throw new SaveException(order.Id, e); }`,
    ],
  },
  {
    extensions: ["rb", "rake"],
    secret: [
      `database = connect(host: "orders.prod.internal", password: "tea-4-two")`,
      `database = connect(host: "orders.prod.internal", password: ENV.fetch("DB_PASSWORD"))`,
    ],
    skip: [
      `-it "rounds the tax down" do\n+xit "rounds the tax down" do`,
      ` it "follows a link" do\n+  skip "needs symbolic links" if Gem.win_platform?`,
    ],
    injection: [`User.where("name = '#{params[:name]}'")`, `User.where(name: params[:name])`],
    logged: [`logger.info("Signed in: #{user.email} #{password}")`, `logger.info("Signed in: #{user.id}")`],
    caught: [`order.save! rescue nil`, `order.save! rescue raise SaveError, order.id`],
  },
  {
    extensions: ["php"],
    secret: [
      `$database = connect(host: "orders.prod.internal", password: "tea-4-two");`,
      `$database = connect(host: "orders.prod.internal", password: getenv("DB_PASSWORD"));`,
    ],
    skip: [
      ` public function testRoundsTheTaxDown(): void {\n+    $this->markTestSkipped();`,
      `+if (PHP_OS_FAMILY === "Windows") $this->markTestSkipped("Needs symbolic links");`,
    ],
    injection: [
      `$db->query("SELECT * FROM users WHERE id = " . $_GET["id"]);`,
      `$db->prepare("SELECT * FROM users WHERE id = ?")->execute([$_GET["id"]]);`,
    ],
    logged: [
      `$log->info("Signed in", ["email" => $user->email, "password" => $password]);`,
      `$log->info("Signed in", ["id" => $user->id]);`,
    ],
    caught: [
      `try { save($order); } catch (PDOException $e) {}`,
      `try { save($order); } catch (PDOException $e) { throw new SaveException(previous: $e); }`,
    ],
  },
  {
    extensions: ["swift"],
    secret: [
      `let database = connect(host: "orders.prod.internal", password: "tea-4-two")`,
      `let database = connect(host: "orders.prod.internal", password: Environment.get("DB_PASSWORD"))`,
    ],
    skip: [
      ` func testRoundsTheTaxDown() throws {\n+    throw XCTSkip()`,
      ` func testTakesAPhoto() throws {\n+    try XCTSkipIf(isSimulator, "Needs a camera")`,
    ],
    injection: [
      `try db.execute(sql: "DELETE FROM users WHERE id = " + request.query["id"])`,
      `try db.execute(sql: "DELETE FROM users WHERE id = ?", arguments: [request.query["id"]])`,
    ],
    logged: [`print("Signed in:", user.email, password)`, `print("Signed in:", user.id)`],
    caught: [`do { try save(order) } catch {}`, `do { try save(order) } catch { throw SaveError(order.id, error) }`],
  },
  {
    extensions: ["cpp", "cc", "cxx", "hpp"],
    secret: [
      `Config config{.host = "orders.prod.internal", .password = "tea-4-two"};`,
      `Config config{.host = "orders.prod.internal", .password = std::getenv("DB_PASSWORD")};`,
    ],
    skip: [
      `-TEST(Tax, RoundsDown) {\n+TEST(Tax, DISABLED_RoundsDown) {`,
      ` TEST(Files, FollowsALink) {\n+  if (kIsWindows) GTEST_SKIP() << "Needs symbolic links";`,
    ],
    injection: [
      `db.exec("SELECT * FROM users WHERE id = " + request.param("id"));`,
      `db.exec_params("SELECT * FROM users WHERE id = $1", request.param("id"));`,
    ],
    logged: [`LOG(INFO) << "Signed in: " << user.email << password;`, `LOG(INFO) << "Signed in: " << user.id;`],
    caught: [
      `try { save(order); } catch (...) {}`,
      `try { save(order); } catch (...) { std::throw_with_nested(SaveError(order.id)); }`,
    ],
  },
];

/** A project in one of these gets no examples, which mislead less than those of another language. */
const OTHER_CODE = "c h m mm scala groovy clj fs vb dart lua pl r jl ex exs erl hs ml nim zig sol tf".split(" ");

const MAX_LANGUAGES = 2;
/** Of the largest language. Less than this is a few scripts. */
const MIN_SHARE = 1 / 3;

/** For the main languages among `paths`. A project with no code yet gets the first. */
export function examplesFor(paths: string[]): CodeExamples[] {
  const written = paths.filter((path) => !/(^|\/)(node_modules|vendor|third_party)\/|\.min\.js$/.test(path));
  const found = written.map((path) => path.slice(path.lastIndexOf(".") + 1).toLowerCase());
  const countOf = (extensions: string[]) => found.filter((extension) => extensions.includes(extension)).length;
  const counted = CODE_EXAMPLES.map((examples) => ({ examples, count: countOf(examples.extensions) }));
  const most = Math.max(...OTHER_CODE.map((extension) => countOf([extension])), ...counted.map(({ count }) => count));
  return counted
    .filter(({ count }) => count >= most * MIN_SHARE)
    .sort((a, b) => b.count - a.count)
    .slice(0, most === 0 ? 1 : MAX_LANGUAGES)
    .map(({ examples }) => examples);
}

/** The fences for one rule, indented to stand under it, each after a blank line. */
export function fencesFor(topic: Exclude<keyof CodeExamples, "extensions">, languages: CodeExamples[]): string {
  const fences = languages.flatMap(({ extensions: [name = ""], [topic]: [bad, good] }) =>
    Object.entries({ bad, good }).map(
      ([kind, code]) => `\`\`\`${topic === "skip" ? "diff" : name} ${kind}\n${code}\n\`\`\``,
    ),
  );
  return fences.map((fence) => `\n\n${fence.replace(/^/gm, "  ")}`).join("");
}
