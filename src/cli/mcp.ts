import { randomInt } from "node:crypto";
import { resolve } from "node:path";
import { CLIENT_INFO_META_KEY, McpServer, type ServerContext } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";
import type { Source } from "../core/git/change";
import { explanationLines } from "../core/report/explanation";
import { toJson } from "../core/report/json";
import { Delegation, explainPath, review, type DelegationStep } from "../core/review";
import type { ReviewResult } from "../core/review/result";
import { orEditorVerdicts } from "../core/setup/editor-verdicts";
import { loadSetup } from "../core/setup/setup";
import { KanzakiError } from "../core/system/error";
import { confine } from "../core/system/files";
import { pagesFor } from "./mcp-pages";

const INSTRUCTIONS = `This repository has review rules. Call get_rules before you write a file, and review before you finish. If review says that no model is set up, call delegate_review and judge the change yourself. Either takes bugs: true, to hunt for defects too.`;

/** Strict, because a misspelt field would otherwise be ignored, and the wrong change reviewed. */
const reviewShape = z.strictObject({
  source: z
    .enum(["working-tree", "staged", "all"])
    .default("working-tree")
    .describe("working-tree is everything uncommitted"),
  range: z.string().optional().describe("In place of source: a revision range, such as main...HEAD"),
  files: z
    .array(z.string())
    .min(1)
    .optional()
    .describe("In place of source: paths from the repository's root, reviewed whole"),
  bugs: z.boolean().optional().describe("Also hunt for defects that no rule names. Needs no rules file"),
  intent: z.string().optional().describe("What the change is for, as the user asked for it"),
});

export function serve(version: string): void {
  serveStdio(() => {
    const server = new McpServer({ name: "kanzaki", version }, { instructions: INSTRUCTIONS });
    addRulesTool(server);
    addReviewTool(server);
    addDelegationTools(server);
    return server;
  });
}

function addRulesTool(server: McpServer): void {
  const description = "The review rules that a file must meet. The file need not exist yet.";
  const inputSchema = z.object({ path: z.string().describe("From the repository's root") });
  server.registerTool(
    "get_rules",
    { description, inputSchema, annotations: { readOnlyHint: true } },
    async ({ path }) => {
      const { project, customRules } = await loadSetup(process.cwd());
      return asText(explanationLines(await explainPath(project, path, customRules)).join("\n"));
    },
  );
}

function addReviewTool(server: McpServer): void {
  const description = "Has the user's model review a change against the rules. Only a conclusion of passed is a pass.";
  server.registerTool("review", { description, inputSchema: reviewShape }, async (input, { mcpReq }) => {
    const options = await optionsFor(input);
    return asResult(await review({ ...options, ...orEditorVerdicts(options), signal: mcpReq.signal }));
  });
}

/**
 * One delegated review at a time. Each page of work ends with a random number, which the next call must give. That shows
 * that the agent read to the end, and keeps a late reply from being taken for the next one's.
 */
function addDelegationTools(server: McpServer): void {
  let delegation: Delegation | undefined;
  let unread: string[] = [];
  let request = "";
  let expected: number | undefined;
  process.stdin.once("end", () => delegation?.cancel());

  function present(step: DelegationStep, client: string) {
    if ("result" in step) {
      return asResult(step.result);
    }
    const { system, user, schema } = step.work;
    request = `a reply that follows this schema:\n${JSON.stringify(schema.json)}`;
    unread = pagesFor(client, `${system}\n\n${user}`, request);
    return nextPage();
  }

  function nextPage() {
    const page = unread.shift() ?? "";
    expected = randomInt(100_000, 1_000_000);
    const wanted = unread.length > 0 ? `no reply, to read on. Pages left: ${unread.length}.` : request;
    return asText(`${page}\n\nNow call submit_verdicts with work ${expected} and ${wanted}`);
  }

  /** A client of the 2026 protocol names itself in each request, and an older one only when it connects. */
  function clientOf({ mcpReq }: ServerContext): string {
    const named = z.object({ [CLIENT_INFO_META_KEY]: z.object({ name: z.string() }) }).safeParse(mcpReq.envelope).data;
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- Nothing else has an older client's name.
    return (named?.[CLIENT_INFO_META_KEY] ?? server.server.getClientVersion())?.name ?? "";
  }

  server.registerTool(
    "delegate_review",
    {
      description:
        "Starts a review that you judge yourself, with no other model. Returns a piece of work to answer with submit_verdicts, or the result. It does not count as the user's own review.",
      inputSchema: reviewShape,
    },
    async (input, context) => {
      const options = await optionsFor(input);
      expected = undefined;
      delegation?.cancel();
      delegation = new Delegation(options);
      return present(await delegation.next(), clientOf(context));
    },
  );

  server.registerTool(
    "submit_verdicts",
    {
      description:
        "Hands in your reply to a piece of work, and returns the next piece or the result. With no reply, it returns the next page of a long piece.",
      inputSchema: z.object({
        work: z.number().describe("The number at the end of the latest page"),
        reply: z
          .union([z.looseObject({}), z.string()])
          .optional()
          .describe("JSON, in the schema that came with the work"),
      }),
    },
    async ({ work, reply }, context) => {
      if (!delegation || work !== expected) {
        throw new KanzakiError(
          "bad-input",
          `Work ${work} is not waiting for a reply. Read the latest page to its end, where its number is, or call delegate_review again. If that page was cut, tell the user that the change was not reviewed.`,
        );
      }
      if (unread.length > 0) {
        // A reply is dropped, because it was made without the rest.
        return nextPage();
      }
      if (reply === undefined) {
        throw new KanzakiError("bad-input", `That was the last page. Call again with work ${work} and your reply.`);
      }
      expected = undefined;
      const step = await delegation.submit(typeof reply === "string" ? reply : JSON.stringify(reply));
      return present(step, clientOf(context));
    },
  );
}

async function optionsFor({ source: kind, range, files, bugs, intent }: z.output<typeof reviewShape>) {
  if (range !== undefined && files) {
    throw new KanzakiError("bad-input", "A review takes range or files, not both. Call it once for each.");
  }
  const setup = await loadSetup(process.cwd(), { feature: "mcp" });
  // An agent that is confined to the repository must not read or send other files through us.
  const paths = files?.map((path) => resolve(setup.project.root, path));
  paths?.forEach((path) => confine(setup.project.root, path));
  const source: Source = paths ? { kind: "files", paths } : range === undefined ? { kind } : { kind: "range", range };
  return { ...setup, source, bugs, intent };
}

function asText(text: string) {
  return { content: [{ type: "text" as const, text }] };
}

function asResult(result: ReviewResult) {
  const document = toJson(result);
  return { ...asText(JSON.stringify(document)), structuredContent: document };
}
