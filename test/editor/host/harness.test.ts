import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json, text } from "node:stream/consumers";
import * as vscode from "vscode";
import { disableChatModel, enableChatModel } from "../support/chat-model";
import { eventually } from "../support/eventually";
import { addWorkspaceFolder, removeWorkspaceFolder } from "../support/workspace-folders";

describe("a workspace folder that a test adds", () => {
  it("is a repository to the Git extension until it is removed", async () => {
    const git = (await vscode.extensions.getExtension("vscode.git")!.activate()).getAPI(1);
    const path = mkdtempSync(join(tmpdir(), "repository-"));
    execFileSync("git", ["init", "--quiet", path]);

    const { uri } = await addWorkspaceFolder(path);
    await eventually(() => assert.ok(git.getRepository(uri)));

    await removeWorkspaceFolder(path);
    await eventually(() => assert.equal(git.getRepository(uri), null));
  });
});

describe("an error that nothing catches", () => {
  /** The messages that would reach Mocha, and fail the running test. */
  async function reported(fail: () => void): Promise<string[]> {
    const listeners = process.listeners("uncaughtException");
    const messages: string[] = [];
    process.removeAllListeners("uncaughtException").on("uncaughtException", (error) => messages.push(error.message));
    setImmediate(fail);
    await new Promise(setImmediate);
    process.removeAllListeners("uncaughtException");
    listeners.forEach((listener) => process.on("uncaughtException", listener));
    return messages;
  }

  it("fails no test if a built-in extension threw it, whoever called that", async () => {
    const git = await vscode.extensions.getExtension("vscode.git")!.activate();
    assert.deepEqual(await reported(() => git.getAPI(0)), []);
  });

  it("fails the test if our code threw it, or if nobody's can be named", async () => {
    assert.deepEqual(await reported(() => assert.fail("Ours")), ["Ours"]);
    assert.match(String(await reported(JSON.parse.bind(JSON, "{"))), /JSON/);
  });
});

describe("the fixture chat model", () => {
  const echoServer = createServer(async (request, response) => {
    const { messages } = (await json(request)) as any;
    const delta = { content: `${request.url} ${messages[0].content}` };
    response.end(`data: ${JSON.stringify({ choices: [{ delta }] })}\n\n`);
  });

  before(() => once(echoServer.listen(0, "127.0.0.1"), "listening"));
  after(() => void echoServer.close());
  afterEach(disableChatModel);

  it("is absent until a test turns it on", async () => {
    assert.deepEqual(await vscode.lm.selectChatModels(), []);
  });

  it("answers from the test's server", async () => {
    await enableChatModel({ baseUrl: `http://127.0.0.1:${(echoServer.address() as AddressInfo).port}/v1` });

    const [model] = await vscode.lm.selectChatModels();
    const reply = await model!.sendRequest([vscode.LanguageModelChatMessage.User("こんにちは")]);

    assert.equal(await text(reply.text as AsyncIterable<string>), "/v1/chat/completions こんにちは");
  });
});
