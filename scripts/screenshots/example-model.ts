// Scripted answers about the example change, so that the pictures can be taken again with no key.
import { ModelServer, type Received } from "../../test/support/model-server";

const FINDINGS = [
  {
    rule: "Logs never hold",
    quote: "customer: order.email",
    reason: "The customer's email is logged without mask().",
  },
  {
    rule: "An error is handled",
    quote: "} catch {}",
    reason: "A failed refund is dropped, and the order is still marked as refunded.",
  },
  {
    rule: "A new environment variable",
    quote: "process.env.REFUND_LIMIT_CENTS",
    reason: "REFUND_LIMIT_CENTS is not in .env.example.",
  },
  { rule: "A new route", quote: 'app.post("/orders/:id/refund"', reason: "docs/api.md does not describe this route." },
];

const FIX = {
  line: 16,
  original: ["  } catch {}"],
  replacement: [
    "  } catch (error) {",
    '    log.error("refund failed", { order: order.id, error });',
    "    throw error;",
    "  }",
  ],
};

export async function startExampleModel(): Promise<ModelServer> {
  const server = await ModelServer.start();
  server.on("perFile", (_, { rules }) => ({
    perFile: rules.filter(({ text }) => !text.startsWith("A new")).map(({ id }) => id),
  }));
  server.on("verdicts", (_, { rules, files }) => ({
    verdicts: rules.map(({ id, text }) => ({ rule: id, findings: findingsOf(text, files) })),
  }));
  server.on("edits", () => ({ edits: [FIX] }));
  return server;
}

function findingsOf(ruleText: string, files: Received["files"]) {
  return FINDINGS.filter(({ rule }) => ruleText.startsWith(rule)).flatMap(({ quote, reason }) =>
    files.flatMap(({ path, rows }) =>
      rows.filter(({ text }) => text.includes(quote)).map(({ number }) => ({ path, line: number, quote, reason })),
    ),
  );
}
