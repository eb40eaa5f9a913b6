// Stands in for GitHub Enterprise Server, and refuses what GitHub is documented or reported to refuse.
import { Answer, LoopbackForge, refuse, TOKEN, USER_IDS, type Call, type Note, type Route } from "./loopback-forge";
import { actionsEnv, TITLE } from "./test-forge";

const REPO = "/api/v3/repos/acme/shop";
const BOT = "github-actions[bot]";
const PERMISSIONS: Record<string, string> = { writer: "write", reader: "read" };

function checked(body: unknown): string {
  return typeof body === "string" && body !== "" && body.length <= 65_536 ? body : refuse(422, "Validation Failed");
}

export class GitHubServer extends LoopbackForge {
  /** Whether the workflow has `contents: write`. */
  mayResolve = true;

  get env() {
    return actionsEnv(this.repo, this.url, "/api/v3", "acme/shop", TOKEN);
  }

  protected readonly routes: Route[] = [
    ["GET /api/v3/user", () => refuse(403, "Resource not accessible by integration")],
    [
      `GET ${REPO}/pulls/1`,
      () => ({ title: TITLE, body: this.description || null, base: { sha: this.base }, head: { sha: this.head } }),
    ],
    [`GET ${REPO}/issues/1/comments`, (call) => this.list(call, false)],
    [`GET ${REPO}/pulls/1/comments`, (call) => this.list(call, true)],
    [`POST ${REPO}/issues/1/comments`, ({ body }) => this.show(this.add({ by: "bot", body: checked(body.body) }))],
    [`PATCH ${REPO}/(issues|pulls)/comments/(\\d+)`, ({ body }, list, id) => this.edit(list, id, body.body)],
    [`POST ${REPO}/pulls/1/reviews`, ({ body }) => this.review(body)],
    [`GET ${REPO}/collaborators/([^/]+)/permission`, (_, name) => ({ permission: PERMISSIONS[name] ?? "none" })],
    ["POST /api/graphql", ({ body }) => new Answer(200, this.graphql(body))],
  ];

  private show({ id, by, body, replyTo }: Note) {
    const user = { id: USER_IDS[by], login: by === "bot" ? BOT : by };
    return { id, user, body, in_reply_to_id: replyTo, html_url: `${this.url}/acme/shop/pull/1#comment-${id}` };
  }

  private list(call: Call, isOnLine: boolean) {
    const notes = this.notes.filter(({ place, replyTo }) => Boolean(place ?? replyTo) === isOnLine);
    return this.page(
      call,
      notes.map((note) => this.show(note)),
      30,
    );
  }

  private edit(list: string, id: string, body: string) {
    const note = this.ownNote(id);
    if (Boolean(note.place) !== (list === "pulls")) refuse(404, "Not Found");
    return this.show(Object.assign(note, { body: checked(body) }));
  }

  /** One comment that is outside the diff fails them all, and is not named. */
  private review({ commit_id: commit, event, body, comments }: any) {
    checked(body);
    if (event !== "COMMENT" || commit !== this.head) refuse(422, "Unprocessable Entity");
    if (comments.length > 30) refuse(502, "Server Error");
    for (const { path, line, side, start_line: start, start_side: startSide, body } of comments) {
      checked(body);
      const shown = this.shownLines(path);
      const isRange = start < line && startSide === "RIGHT" && shown.get(start)?.hunk === shown.get(line)?.hunk;
      if (side !== "RIGHT" || !shown.has(line) || !(start === undefined || isRange)) {
        refuse(422, "Unprocessable Entity");
      }
    }
    for (const { path, line, start_line: startLine, body } of comments) {
      this.add({ by: "bot", body, place: { path, line, startLine } });
    }
    return new Answer(200, { id: 1 });
  }

  private graphql({ query, variables }: any) {
    const threads = this.notes.filter(({ place }) => place);
    if (query.includes("viewer")) {
      return { data: { viewer: { login: BOT } } };
    }
    if (query.includes("reviewThreads(first: 100")) {
      const start = Number(variables.after ?? 0);
      const nodes = threads
        .slice(start, start + 100)
        .map(({ id }) => ({ id: `PRRT_${id}`, comments: { nodes: [{ fullDatabaseId: String(id) }] } }));
      const pageInfo = { hasNextPage: start + 100 < threads.length, endCursor: String(start + 100) };
      return { data: { repository: { pullRequest: { reviewThreads: { nodes, pageInfo } } } } };
    }
    const thread = threads.find(({ id }) => `PRRT_${id}` === variables.id);
    if (!thread || !this.mayResolve) {
      const message = thread ? "Resource not accessible by integration" : "Could not resolve to a node";
      return { data: null, errors: [{ type: thread ? "FORBIDDEN" : "NOT_FOUND", message }] };
    }
    thread.isResolved = !query.includes("unresolveReviewThread");
    return { data: {} };
  }
}
