// These variables are read once by a process, so each case runs the built command.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { createServer as createTlsServer } from "node:tls";
import { kanzaki } from "../../support/cli";
import { ModelServer, useModel } from "../../support/model-server";
import { Repo, tempFolder } from "../../support/repo";

describe("the way to a model", () => {
  const [certificate, key] = ["cert.pem", "key.pem"].map((name) => join(tempFolder(), name));
  let server: ModelServer, proxy, secure, tunnels: string[], secureEnv, proxyAddress: string;
  const relay = (socket, port) => pipeline(socket, connect(Number(port), "127.0.0.1"), socket, () => {});
  const test = (env) => kanzaki(new Repo(), ["status", "--test"], { env });

  before(() => {
    const subject = ["-subj", "/CN=Private CA", "-addext", "subjectAltName=IP:127.0.0.1"];
    const files = ["-keyout", key, "-out", certificate];
    execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", ...subject, ...files], { stdio: "pipe" });
  });
  useModel((started) => (server = started));
  beforeEach(async () => {
    tunnels = [];
    secure = createTlsServer({ cert: readFileSync(certificate), key: readFileSync(key) }, (socket) =>
      relay(socket, new URL(server.url).port),
    );
    proxy = createServer((request, response) => {
      tunnels.push(request.url!);
      response.writeHead(502).end();
    }).on("connect", (request, socket) => {
      tunnels.push(request.url!);
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      relay(socket, secure.address().port);
    });
    await Promise.all([secure, proxy].map((it) => once(it.listen(0, "127.0.0.1"), "listening")));
    proxyAddress = `127.0.0.1:${proxy.address().port}`;
    secureEnv = { KANZAKI_BASE_URL: `https://127.0.0.1:${secure.address().port}/v1`, NODE_EXTRA_CA_CERTS: certificate };
  });
  afterEach(() => [secure, proxy].forEach((it) => it.close()));

  it("trusts a private CA only when told to, and says how", async () => {
    const { stdout } = await test({ KANZAKI_BASE_URL: secureEnv.KANZAKI_BASE_URL });
    assert.match(stdout, /is not trusted .* NODE_EXTRA_CA_CERTS/);
    assert.equal((await test(secureEnv)).code, 0);
  });

  it("goes through HTTPS_PROXY, written with or without its scheme, for both SDKs", async () => {
    // As a gateway, the server is not asked for its models, so each run makes one request.
    const gateway = { KANZAKI_BASE_URL: "", OPENAI_BASE_URL: secureEnv.KANZAKI_BASE_URL, KANZAKI_API_KEY: "key" };
    const openai = await test({ ...secureEnv, ...gateway, HTTPS_PROXY: `http://${proxyAddress}`, https_proxy: "" });
    const anthropic = await test({ ...secureEnv, https_proxy: proxyAddress, KANZAKI_PROVIDER: "anthropic" });
    assert.deepEqual([openai.code, anthropic.code, openai.stderr, tunnels.length], [0, 0, "", 2]);
  });

  it("goes around it for NO_PROXY, and for a plain server on this machine", async () => {
    const proxied = { HTTPS_PROXY: proxyAddress, HTTP_PROXY: proxyAddress };
    const excepted = await test({ ...secureEnv, ...proxied, NO_PROXY: "example.com, 127.0.0.1" });
    const local = await test({ ...server.env, ...proxied });
    assert.deepEqual([excepted.code, local.code, tunnels], [0, 0, []]);
  });

  for (const provider of ["openai", "anthropic"]) {
    it(`sends nothing that the ${provider} SDK finds in the environment`, async () => {
      const names = ["API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"];
      const prefix = provider.toUpperCase();
      const { code, stdout, stderr } = await test({
        ...Object.fromEntries(names.map((name) => [`${prefix}_${name}`, "foreign"])),
        [`${prefix}_CUSTOM_HEADERS`]: "Authorization: Bearer foreign\nX-Api-Key: foreign\nX-Team: foreign",
        [`${prefix}_BASE_URL`]: `${server.url}/foreign`,
        [`${prefix}_LOG`]: "debug",
        ...server.env,
        KANZAKI_PROVIDER: provider,
        KANZAKI_API_KEY: "our-own-key",
      });
      const [{ url, headers }] = server.requests;
      assert.deepEqual([code, stderr], [0, ""]);
      assert.match(JSON.stringify(headers), /our-own-key/);
      assert.doesNotMatch(JSON.stringify([url, headers, stdout]), /foreign|debugger/);
    });
  }
});
