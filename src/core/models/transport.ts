import type { Dispatcher } from "undici";
import { isLoopback } from "./choices";
import type { Endpoint } from "./endpoint";
import { MAX_TIMER_MS, type CallOptions } from "./model";
import { ResponseError } from "./refusal";

/** The only headers that are sent, beside an adapter's own. The SDKs add others from environment variables meant for other programs. */
const OWN_HEADERS = ["accept", "content-type", "user-agent"];
/** Node's own fetch gives up after this much silence, which a large model on a laptop can exceed. */
const NODE_FETCH_TIMEOUT_SECONDS = 300;

type Fetch = (url: unknown, init: object) => Promise<Response>;

let dispatchers: Record<"direct" | "proxied", Dispatcher> | undefined;

/** Node's own fetch where it will do: it costs nothing to load, and VS Code adds its proxy and certificates to it. */
export async function fetchFor(address: string, timeoutSeconds = 0): Promise<Fetch> {
  const isProxied = (proxyFor("http") ?? proxyFor("https")) !== undefined && !staysOnMachine(new URL(address));
  if (!isProxied && timeoutSeconds < NODE_FETCH_TIMEOUT_SECONDS) {
    return fetch as Fetch;
  }

  const undici = await import("undici");
  const noTimeouts = { headersTimeout: 0, bodyTimeout: 0 };
  dispatchers ??= {
    direct: new undici.Agent(noTimeouts),
    proxied: new undici.EnvHttpProxyAgent({
      ...noTimeouts,
      httpProxy: proxyFor("http"),
      httpsProxy: proxyFor("https"),
    }),
  };
  const dispatcher = isProxied ? dispatchers.proxied : dispatchers.direct;
  return (url, init) => (undici.fetch as unknown as Fetch)(url, { ...init, dispatcher });
}

/** A proxy would read the code meant for a local model, and could not reach that model anyway. */
function staysOnMachine(url: URL): boolean {
  return url.protocol === "http:" && isLoopback(url);
}

/** As curl reads it, where `host:port` is enough. */
function proxyFor(scheme: "http" | "https"): string | undefined {
  const name = `${scheme}_proxy`;
  const proxy = process.env[name] || process.env[name.toUpperCase()];
  return proxy ? proxy.replace(/^(?!\w+:\/\/)/, "http://") : undefined;
}

/** The options that both SDKs take. Their own retries and timeouts are off, because `Asker` does both. */
export function sdkOptions(
  endpoint: Endpoint,
  call: CallOptions,
  keyHeader: (key: string) => [string, string],
  apiHeaders: string[] = [],
) {
  const guardedFetch: typeof fetch = async (url, init) => {
    const send = await fetchFor(endpoint.url, endpoint.timeoutSeconds);
    const headers = [...new Headers(init?.headers)].filter(([name]) => [...OWN_HEADERS, ...apiHeaders].includes(name));
    const response = await send(url, {
      ...init,
      headers: endpoint.apiKey ? [...headers, keyHeader(endpoint.apiKey)] : headers,
      // A redirect would carry the key and the code to a host that the user never chose.
      redirect: "manual",
    });
    return eventStreamOf(response.ok ? withActivity(response, call.onActivity) : response);
  };
  return {
    apiKey: "set-by-fetch",
    fetch: guardedFetch,
    maxRetries: 0,
    timeout: MAX_TIMER_MS,
    logLevel: "off",
  } as const;
}

/** Any byte is a sign of life. A model that thinks may send only pings or comments, which the SDKs drop. */
function withActivity(response: Response, onActivity: () => void): Response {
  onActivity();
  const watcher = new TransformStream({
    transform(chunk, output) {
      onActivity();
      output.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(watcher), response);
}

/** Throws a `ResponseError` for anything but a stream of events. Some servers send one under another content type. */
async function eventStreamOf(response: Response): Promise<Response> {
  if (response.ok && response.headers.get("content-type")?.includes("event-stream")) {
    return response;
  }
  const body = await response.text();
  if (response.ok && /^data: ?\{/m.test(body)) {
    return new Response(body, response);
  }
  throw new ResponseError(response.status, response.headers, body);
}
