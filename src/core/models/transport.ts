import type { Call } from "./model";

const PROXY_VARIABLES = ["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"];

/** Headers that an SDK is entitled to send. It adds others from variables meant for other programs. */
const OWN_HEADERS = /^(accept|content-type|user-agent|anthropic-version)$/;

let proxiedFetch: Promise<typeof fetch> | undefined;

/** Node's own fetch ignores the proxy variables. */
async function createProxiedFetch(): Promise<typeof fetch> {
  const undici = await import("undici");
  const dispatcher = new undici.EnvHttpProxyAgent();
  const request = undici.fetch as unknown as (url: unknown, init: object) => Promise<Response>;
  return (url, init) => request(url, { ...init, dispatcher });
}

/** The options that both SDKs take. Retries and deadlines are the caller's, who counts them. */
export function sdkOptions(authorization: Record<string, string>, call: Call) {
  const guardedFetch: typeof fetch = async (url, init) => {
    const send = PROXY_VARIABLES.some((name) => process.env[name])
      ? await (proxiedFetch ??= createProxiedFetch())
      : fetch;
    const headers = [...new Headers(init?.headers)].filter(([name]) => OWN_HEADERS.test(name));
    // A redirect would carry the key and the code to a host that the user never chose.
    const response = await send(url, {
      ...init,
      headers: [...headers, ...Object.entries(authorization)],
      redirect: "error",
    });
    call.onActivity();
    return response;
  };
  return { apiKey: "set-by-fetch", fetch: guardedFetch, maxRetries: 0, logLevel: "off" } as const;
}
