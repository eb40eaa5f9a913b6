import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { t } from "@vscode/l10n";

const PATH = "/auth/callback";

/** Listens on loopback while `send` opens the browser, and resolves to the URL that the browser is redirected to. */
export async function awaitCallback(
  state: string,
  send: (redirectUri: string) => unknown,
  signal: AbortSignal,
): Promise<URL> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const redirectUri = `http://127.0.0.1:${(server.address() as AddressInfo).port}${PATH}`;

  try {
    return await new Promise<URL>((resolve, reject) => {
      signal.throwIfAborted();
      signal.addEventListener("abort", () => reject(signal.reason as Error));
      server.on("request", ({ url = "" }, response) => {
        const address = url.startsWith(`${PATH}?`) ? new URL(url, redirectUri) : undefined;
        // Any page or program can call this port. Only the one that knows the state ends the wait.
        if (address?.searchParams.get("state") !== state) {
          response.writeHead(404).end();
          return;
        }
        response.writeHead(200, { "content-type": "text/plain; charset=utf-8", connection: "close" });
        response.on("close", () => resolve(address)).end(t`You can close this tab and go back to Kanzaki.`);
      });
      Promise.resolve(send(redirectUri)).catch(reject);
    });
  } finally {
    server.close();
    server.closeAllConnections();
  }
}
