import assert from "node:assert/strict";
import { maskSecrets } from "../../../src/core/text/mask-secrets";
import { mayHoldSecret } from "../../../src/core/text/may-hold-secret";
import { GITHUB_TOKEN, inRows, noise, privateKey } from "../../support/secrets";

const base64 = (text: string) => Buffer.from(text).toString("base64");

function assertMasked(text: string, secrets: string[], kind: string) {
  const masked = maskSecrets(`before();\n${text}\nafter();`);
  assert.deepEqual(
    secrets.filter((secret) => masked.includes(secret)),
    [],
    masked,
  );
  assert.match(masked, new RegExp(`^before\\(\\);\n[^]*\\[masked [^\\]]*${kind}[^]*\nafter\\(\\);$`, "i"));
  assert.equal(masked.split("\n").length, text.split("\n").length + 2);
  assert.equal(maskSecrets(masked), masked);
  assert.ok(mayHoldSecret(text), text);
}

describe("masking secrets", () => {
  const pem = privateKey().trim().split("\n");
  const marker = (word: string) => `-----${word} PGP PRIVATE KEY BLOCK-----`;
  const pgpRows = [...inRows(noise(64 * 24 + 10)), "=Xq7z"];
  const pgp = [marker("BEGIN"), "Version: GnuPG v2", "Comment: Test", "", ...pgpRows, marker("END")];

  const WRAPPINGS: Record<string, (lines: string[]) => string> = {
    "as it is": (lines) => lines.join("\n"),
    "with CRLF": (lines) => lines.join("\r\n"),
    "in a Java string, with + last": (lines) => `String key = ${lines.map((it) => `"${it}\\n"`).join(" +\n  ")};`,
    "in a Java string, with + first": (lines) => `String key = ${lines.map((it) => `"${it}\\r\\n"`).join("\n  + ")};`,
    "in a string builder": (lines) => lines.map((it) => `key.append("${it}").append('\\n');`).join("\n"),
    "in a list": (lines) => lines.map((it) => `  '${it}',`).join("\n"),
    "in comments": (lines) => lines.map((it) => `# ${it}`).join("\n"),
    "in JSON": (lines) => JSON.stringify({ key: `${lines.join("\n")}\n` }),
  };
  for (const [name, wrap] of Object.entries(WRAPPINGS)) {
    it(`masks every row of a private key ${name}`, () => {
      assertMasked(wrap(pem), pem.slice(1, -1), "private key");
      assertMasked(wrap(pgp), pgpRows, "private key");
    });
  }

  it("is not ruled out by the quick check, even for a token that does not look random", () => {
    const starts = "ghp_ github_pat_ npm_ hf_ gsk_ glpat- sk_live_ shpat_ lin_api_ figd_ dckr_pat_ hvs. vcp_ dapi AIza";
    for (const start of starts.split(" ")) {
      const texts = Array.from({ length: 100 }, (_, length) => `use("${start}${"a".repeat(length)}");`);
      const secrets = texts.filter((text) => maskSecrets(text) !== text);
      assert.ok(secrets.length > 0 && secrets.every(mayHoldSecret), start);
    }
    assert.ok(!mayHoldSecret('const key = registerScarDecorations("../core/scars", 1);'));
  });

  it("masks a key that is encoded for a URL or a form", () => {
    const key = pem.join("\n");
    for (const encoded of [encodeURIComponent(key), new URLSearchParams({ key }).toString()]) {
      assert.ok(mayHoldSecret(encoded));
      assert.match(maskSecrets(`post("${encoded}");`), /^post\("[\w=%+-]+KEY-----\[masked private key\]"\);$/);
    }
  });

  it("masks a key in base64, on one line or several, and one with no markers", () => {
    const encoded = base64(`Bag Attributes\n${pem.join("\n")}`);
    assertMasked(`  tls.key: ${encoded}`, inRows(encoded).slice(0, -1), "private key");
    const rows = inRows(base64(pem.join("\n")), 76);
    assertMasked(`tls.key: |\n  ${rows.join("\n  ")}`, rows.slice(0, -1), "private key");
    assertMasked(`KEY = "${pem.slice(1, -1).join("")}"`, pem.slice(1, -1), "private key");
  });

  const TOKENS: [kind: string, secret: string, (secret: string) => string][] = [
    ["github", GITHUB_TOKEN, (it) => `const t = "${it}"; // secretlint-disable-line`],
    ["github", GITHUB_TOKEN, (it) => `トークンは${it}です`],
    ["github", base64(GITHUB_TOKEN), (it) => `  value: ${it}`],
    ["aws", noise(40), (it) => `aws_secret_access_key = ${it}\nsign("${it}")`],
    ["aws", `AKIA${noise(16).toUpperCase()}`, (it) => `id = "${it}"`],
    ["slack", `xoxb-123456789012-${noise(24)}`, (it) => `post("${it}")`],
    ["stripe", `sk_live_${noise(24)}`, (it) => `Stripe("${it}")`],
    ["anthropic", `sk-ant-api03-${noise(93)}AA`, (it) => `client("${it}")`],
    ["google", `AIza${noise(35)}`, (it) => `https://maps.test/?k=${it}&z=1`],
    ["web token", `eyJ${noise(20)}.eyJ${noise(30)}.${noise(43)}`, (it) => `send("${it}")`],
    ["password", "s3cr3t!pw", (it) => `connect("redis://app:${it}@db.internal:6379/0")`],
    ["password", "hunter2024", (it) => `DB_PASSWORD=${it}`],
    ["password", "Tr0ub4dor&3", (it) => `login({ password: "${it}" })`],
    ["key", noise(32), (it) => `const apiKey: string = "${it}";`],
    ["token", noise(32), (it) => `curl -H "Authorization: Bearer ${it}"`],
    ["token", noise(32), (it) => `headers.put("Authorization", "Bearer ${it}");`],
    ["token", noise(32), (it) => `- name: API_TOKEN\n  value: ${it}`],
    ["token", noise(32), (it) => `const TOKEN: &str = "${it}";`],
    ["token", noise(32), (it) => `token = process.env.TOKEN || "${it}"`],
    ["key", noise(32), (it) => `const apiKey =\n  "${it}";`],
    ["key", noise(32), (it) => `#define API_KEY "${it}"`],
    ["key", noise(32), (it) => `<add key="ApiKey" value="${it}"/>`],
    ["password", noise(32), (it) => `<password>${it}</password>`],
    ["password", noise(32), (it) => `define('DB_PASSWORD', '${it}');`],
    ["password", "hunter2024", (it) => `spring.datasource.password=${it}`],
    ["password", "hunter2024", (it) => `  POSTGRES_PASSWORD: ${it}`],
    ["password", "Tr0ub4dor&3", (it) => `  password: ${it}`],
    ["secret", "django-insecure-k#9(x@2m)q7$w!z&4r^t8+y=u1*i5", (it) => `SECRET_KEY = '${it}'`],
    ["key", noise(32), (it) => `STRIPE_KEY = "${it}"`],
    ["key", noise(32), (it) => `API_KEY_PROD = "${it}"`],
    ["key", noise(43).replace(/\W/g, "-"), (it) => `{ "kty": "EC", "d": "${it}" }`],
    ["password", "hunter2024", (it) => `Open("Server=db;User Id=sa;Password=${it};")`],
    ["age", `AGE-SECRET-KEY-1${noise(58).toUpperCase()}`, (it) => it],
    ["discord", noise(68), (it) => `https://discord.com/api/webhooks/123456789012345678/${it}`],
    ["telegram", `AA${noise(33)}`, (it) => `Bot("123456789:${it}")`],
  ];
  for (const [kind, secret, use] of TOKENS) {
    it(`masks the ${kind} secret in ${use("…").split("\n")[0]}`, () => assertMasked(use(secret), [secret], kind));
  }

  it("reads a line with many megabytes of base64", () => {
    const line = `"image/png": "${noise(100).repeat(100_000)}"`;
    assert.ok(maskSecrets(line) === line);
  });

  it("leaves code that only handles secrets, or only looks random", () => {
    const code = `
      pem = pem.replace("-----BEGIN PRIVATE KEY-----", "")
        .replaceAllOccurrencesOfLineSeparators(System.lineSeparator(), "")
        .replace("-----END PRIVATE KEY-----", "");
      const password = hashedPassword2;
      secret: Uint8Array
      PASSWORD: config.pass1,
      getToken(encodeBase64UrlSha256V2);
      fields = ["password", "password2"];
      const token = response.data.oauth2AccessToken;
      const apiKey = process.env.STRIPE_V2_SECRET_API_KEY;
      const url = \`postgres://\${user}:\${password}@localhost:5432/db\`;
      const sample = "postgres://user:password@host/db";
      labels = { password: "Password", secret: "secret/name", token: "auth.token.refresh_v2" };
      commit = "9fceb02d0ae598e95dc970b74767f19372d61af8"; tokenId = "550e8400-e29b-41d4-a716-446655440000";
      "integrity": "sha512-${noise(86)}==",
      PUBLIC_KEY = "${noise(32)}"; CACHE_KEY = "${noise(32)}"; SORT_KEY = "created_at_desc_v2";
      <div class="sk-fading-circle-container-large-2">
      -----BEGIN CERTIFICATE-----
      MIIC${noise(60)}`;
    assert.equal(maskSecrets(code), code);
  });
});
