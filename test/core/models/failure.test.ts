// The answers are laid out as each service documents them, or as its users have reported them.
import assert from "node:assert/strict";
import { connect } from "../../../src/core/models/connect";
import { resolveEndpoint } from "../../../src/core/models/endpoint";
import { CALL, PROMPT } from "../../support/asking";
import { Fault, ModelServer, useModel } from "../../support/model-server";

const PAGE = "<!doctype html><html><title>Open WebUI</title><p>Set a rate limit for the context window</p></html>";
const inStream = (error: object) =>
  new Fault((response) => response.end(`event: error\ndata: ${JSON.stringify({ type: "error", error })}\n\n`));
const fromGemini = (code: number, message: string, details: object[] = []) =>
  Fault.body(code, [{ error: { code, message, details } }]);
const QUOTA = "You exceeded your current quota, please check your plan and billing details.";
const RETRY_INFO = { "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "34s" };

const LIMITS: [string, Fault, number | undefined][] = [
  ["no wait", Fault.status(429), undefined],
  ["an overload", Fault.status(529, { type: "overloaded_error", message: "Overloaded" }), undefined],
  ["Azure's header", Fault.status(429, undefined, { "retry-after": "2", "retry-after-ms": "1500" }), 1.5],
  ["Azure's words", Fault.status(429, { code: "429", message: "Please retry after 26 seconds. Go to aka.ms" }), 26],
  ["Gemini's details", fromGemini(429, QUOTA, [RETRY_INFO]), 34],
  ["minutes and seconds", Fault.status(429, { message: "Please try again in 1m2.5s. Visit /billing" }), 62.5],
  ["a stream", inStream({ code: "rate_limit_exceeded", message: "Please try again in 250ms." }), 0.25],
  ["OpenRouter's stream", inStream({ code: 429, message: "Provider returned error" }), undefined],
  ["Bedrock's stream", inStream({ type: "ThrottlingException", message: "Too many tokens, please wait." }), undefined],
  ["the Claude CLI's words", Fault.status(429, { message: "Limiting requests (not your usage limit)" }), undefined],
  ["a filter's name", Fault.status(429, { message: "The moderation endpoint is at its limit" }), undefined],
  ["OpenRouter's budget in flight", Fault.status(402, undefined, { "retry-after": "3" }), 3],
];

const REFUSALS: [string, Fault, string, RegExp][] = [
  ["a web page", Fault.body(200, PAGE), "denied", /^http:\S+ did not answer .*Open WebUI\).* base URL/],
  ["a web page that takes no POST", Fault.body(405, PAGE), "denied", /base URL: most end in \/v1/],
  ["a proxy's page", Fault.body(502, "<html><title>Bad Gateway</title></html>"), "transient", /\(502 Bad Gateway\)/],
  [
    "LM Studio without /v1",
    Fault.body(200, { error: "Unexpected endpoint or method." }),
    "denied",
    /Unexpected endpoint.* base URL/,
  ],
  [
    "Anthropic's spend limit",
    Fault.status(400, { message: "You have reached your specified API usage limits." }),
    "denied",
    /\(400 You have reached your specified API usage limits\.\)\. Check its billing/,
  ],
  [
    "Anthropic's monthly cap",
    Fault.status(429, { type: "rate_limit_error", details: { error_code: "enforced_spend_limit_reached" } }),
    "denied",
    /billing/,
  ],
  [
    "OpenAI's spend limit",
    inStream({ code: "project_spend_limit_exceeded", message: "Spent" }),
    "denied",
    /\(Spent\).* billing/,
  ],
  ["a filter that is down", Fault.status(503, { message: "The guardrail timed out" }), "transient", /busy or failing/],
  [
    "no room for the reply",
    Fault.status(400, { message: "input length and `max_tokens` exceed context limit: 198157 + 21333 > 200000" }),
    "overflow",
    /too large/,
  ],
  ["OpenRouter's key limit", Fault.status(403, { message: "Key limit exceeded" }), "denied", /billing/],
  [
    "Gemini's daily quota",
    fromGemini(429, QUOTA, [{ violations: [{ quotaId: "GenerateRequestsPerDayPerProject" }] }, RETRY_INFO]),
    "denied",
    /reached a limit/,
  ],
  ["Gemini's bad key", fromGemini(400, "API key not valid."), "denied", /refused the key \(400 API key not valid\.\)/],
  ["a closed region", Fault.status(403, { message: "Country not supported" }), "denied", /Country.* from here/],
  [
    "Azure's filter",
    Fault.status(400, { code: "content_filter", message: "Filtered" }),
    "failed",
    /Filtered.* \.kanzaki\/ignore/,
  ],
  ["OpenRouter's moderation", Fault.status(403, { message: "Your input was flagged" }), "failed", /\.kanzaki\/ignore/],
  [
    "OpenAI's policy",
    inStream({ code: "invalid_prompt", message: "Not allowed" }),
    "failed",
    /Not allowed.* \.kanzaki\/ignore/,
  ],
  ["DeepSeek's unknown model", Fault.status(400, { message: "Model Not Exist" }), "denied", /the model's name/],
  ["Gemini's overflow", fromGemini(400, "The input token count (9) exceeds the maximum"), "overflow", /too large/],
  [
    "an error that a gateway passes on",
    Fault.status(400, { message: "Provider error", metadata: { raw: '{"error":{"message":"No way"}}' } }),
    "failed",
    /\(400 Provider error: No way\)/,
  ],
  [
    "an error that quotes the request",
    Fault.body(422, { detail: [{ msg: "Too odd", input: "content_filter and rate limit" }] }),
    "failed",
    /rejected the request \(422 Too odd\)/,
  ],
];

for (const [api, env] of Object.entries({
  Responses: (url: string) => ({ OPENAI_BASE_URL: url }),
  "Chat Completions": (url: string) => ({ KANZAKI_BASE_URL: url }),
  Messages: (url: string) => ({ ANTHROPIC_BASE_URL: url, KANZAKI_PROVIDER: "anthropic" }),
})) {
  describe(`a failure of ${api}`, () => {
    let server: ModelServer;
    useModel((started) => (server = started));
    function failureOf(fault: Fault) {
      server.script = () => fault;
      const model = connect(resolveEndpoint({ apiKey: "secret-key" }, env(server.url))!);
      return model.ask(PROMPT, CALL).then(assert.fail as any, (error) => error);
    }

    it("is a rate limit with its wait, wherever the server puts it", async () => {
      for (const [name, fault, seconds] of LIMITS) {
        const { kind, retryAfterSeconds } = await failureOf(fault);
        assert.deepEqual([kind, retryAfterSeconds], ["limited", seconds], name);
      }
    });

    it("has the server's own words and the next step", async () => {
      for (const [name, fault, kind, message] of REFUSALS) {
        const failure = await failureOf(fault);
        assert.equal(failure.kind, kind, `${name}: ${failure.message}`);
        assert.match(failure.message, message);
      }
    });
  });
}
