import { createHash, generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

type Fields = Record<string, string>;
type Answer = [status: number, body: object, headers?: Fields];

const newKeys = () => generateKeyPairSync("rsa", { modulusLength: 2048 });
const KEYS = newKeys();
const encode = (value: object) => Buffer.from(JSON.stringify(value)).toString("base64url");

/** OpenAI's sign-in as documented: it registers a client, checks PKCE, signs ID tokens and rotates refresh tokens. */
export class AuthServer {
  authorizations: Fields[] = [];
  refreshes = 0;
  /** The one of each that is valid now. */
  accessToken = "";
  refreshToken = "";
  /** Laid over the next callback, ID token and token response. */
  overrides: { callback?: Fields; claims?: object; grant?: object; isForged?: boolean } = {};
  isDown = false;
  private pending = new Map<string, Fields>();
  private clientId = "";

  private readonly server = createServer(async (request, response) => {
    const url = new URL(request.url!, this.url);
    const fields = Object.fromEntries(new URLSearchParams(url.search || (await text(request))));
    const [status, body, headers] = this.isDown ? [503, {}, {}] : this.answer(url.pathname, fields);
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
  });

  static async start(): Promise<AuthServer> {
    const auth = new AuthServer();
    await once(auth.server.listen(0, "127.0.0.1"), "listening");
    return auth;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  stop(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  private answer(path: string, fields: Fields): Answer {
    switch (path) {
      case "/api/accounts/authorize":
        return this.authorize(fields);
      case "/api/accounts/oauth/token":
        return fields.grant_type === "refresh_token" ? this.refresh(fields) : this.exchange(fields);
      case "/api/accounts/oauth/revoke":
        this.refreshToken = fields.token === this.refreshToken ? "" : this.refreshToken;
        return [200, {}];
      case "/.well-known/jwks.json":
        return [200, { keys: [KEYS.publicKey.export({ format: "jwk" })] }];
      default:
        return [404, {}];
    }
  }

  private authorize(asked: Fields): Answer {
    this.authorizations.push(asked);
    const code = randomUUID();
    this.pending.set(code, asked);
    const registered = asked.client_id === "dynamic_agent_client" && { client_id: (this.clientId = randomUUID()) };
    const query = new URLSearchParams({ code, state: asked.state, ...registered, ...this.overrides.callback });
    return [302, {}, { location: `${asked.redirect_uri}?${query}` }];
  }

  private exchange({ code, code_verifier = "", client_id, redirect_uri, resource }: Fields): Answer {
    const asked = this.pending.get(code);
    this.pending.delete(code);
    const isValid =
      asked?.code_challenge === createHash("sha256").update(code_verifier).digest("base64url") &&
      asked.redirect_uri === redirect_uri &&
      asked.resource === resource &&
      client_id === this.clientId;
    return isValid
      ? this.grant({ scope: asked.scope, id_token: this.idToken(asked) })
      : [400, { error: "invalid_grant" }];
  }

  private refresh({ refresh_token, client_id }: Fields): Answer {
    this.refreshes++;
    const isValid = refresh_token === this.refreshToken && client_id === this.clientId;
    return isValid ? this.grant({}) : [400, { error: "invalid_grant" }];
  }

  private grant(fields: object): Answer {
    this.accessToken = `access-${randomUUID()}`;
    this.refreshToken = `refresh-${randomUUID()}`;
    const tokens = { access_token: this.accessToken, refresh_token: this.refreshToken };
    return [200, { token_type: "Bearer", expires_in: 3600, ...tokens, ...fields, ...this.overrides.grant }];
  }

  private idToken({ nonce }: Fields): string {
    const iat = Math.floor(Date.now() / 1000);
    const claims = {
      iss: this.url,
      aud: this.clientId,
      sub: "1",
      email: "user@example.com",
      iat,
      exp: iat + 600,
      nonce,
    };
    const signed = `${encode({ alg: "RS256" })}.${encode({ ...claims, ...this.overrides.claims })}`;
    const { privateKey } = this.overrides.isForged ? newKeys() : KEYS;
    return `${signed}.${sign("sha256", Buffer.from(signed), privateKey).toString("base64url")}`;
  }
}
