// Stands in for GitLab, and refuses what its documentation says that it refuses.
import { LoopbackForge, refuse, TOKEN, USER_IDS, type Note, type Route } from "./loopback-forge";
import { TITLE } from "./test-forge";

const PROJECT = "/api/v4/projects/acme%2Fweb%2Fshop";
const REQUEST = `${PROJECT}/merge_requests/1`;
const ACCESS_LEVELS: Record<string, number> = { [USER_IDS.writer]: 30, [USER_IDS.reader]: 20 };

/** GitLab would carry out a quick action with the token's rights, so one fails the test. */
function checked(body: unknown): string {
  return typeof body === "string" && body !== "" && !/^\/\w/m.test(body) ? body : refuse(400, "400 Bad request");
}

export class GitLabServer extends LoopbackForge {
  get env() {
    return {
      CI_SERVER_URL: this.url,
      CI_API_V4_URL: `${this.url}/api/v4`,
      CI_COMMIT_SHA: this.head,
      CI_MERGE_REQUEST_PROJECT_PATH: "acme/web/shop",
      CI_MERGE_REQUEST_IID: "1",
      CI_MERGE_REQUEST_TITLE: TITLE,
      CI_MERGE_REQUEST_SOURCE_BRANCH_SHA: "",
      CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "main",
      GITLAB_TOKEN: TOKEN,
    };
  }

  protected readonly routes: Route[] = [
    ["GET /api/v4/user", () => ({ id: USER_IDS.bot, username: "bot" })],
    [`GET ${REQUEST}`, () => ({ title: TITLE, description: this.description || null, diff_refs: this.refs })],
    [`GET ${REQUEST}/discussions`, (call) => this.page(call, this.discussions(), 20)],
    [`POST ${REQUEST}/notes`, ({ body }) => this.add({ by: "bot", body: checked(body.body) })],
    [`POST ${REQUEST}/discussions`, ({ body }) => this.discuss(body)],
    [
      `PUT ${REQUEST}(?:/discussions/d\\d+)?/notes/(\\d+)`,
      ({ body, url }, id) =>
        Object.assign(this.ownNote(id), { body: checked(body?.body ?? url.searchParams.get("body")) }),
    ],
    [
      `PUT ${REQUEST}/discussions/d(\\d+)`,
      ({ body, url }, id) => {
        const resolved = String(
          body?.resolved ?? url.searchParams.get("resolved") ?? refuse(400, "resolved is missing"),
        );
        return Object.assign(this.ownNote(id), { isResolved: resolved === "true" });
      },
    ],
    [
      `GET ${PROJECT}/members/all/(\\d+)`,
      (_, id) => ({ access_level: ACCESS_LEVELS[id] ?? refuse(404, "404 Not found") }),
    ],
  ];

  private get refs() {
    const mergeBase = this.repo.git("merge-base", this.base, this.head).trim();
    return { base_sha: mergeBase, start_sha: this.base, head_sha: this.head };
  }

  private discussions() {
    return this.notes
      .filter(({ replyTo }) => !replyTo)
      .map((first) => ({
        id: `d${first.id}`,
        notes: [first, ...this.notes.filter(({ replyTo }) => replyTo === first.id)].map(({ id, by, body }: Note) => ({
          id,
          body,
          type: first.place ? "DiffNote" : null,
          system: false,
          author: { id: USER_IDS[by], username: by },
        })),
      }));
  }

  /** An added line has only its new number, and a kept line has both. */
  private discuss({ body, position }: any) {
    const { new_path: path, new_line: line } = position;
    const shown = this.shownLines(path).get(line);
    const wanted = { position_type: "text", ...this.refs, old_path: shown?.oldPath, old_line: shown?.oldLine };
    if (!shown || Object.entries(wanted).some(([key, value]) => position[key] !== value)) {
      refuse(400, '400 Bad request - Note {:line_code=>["must be a valid line code"]}');
    }
    return this.add({ by: "bot", body: checked(body), place: { path, line } });
  }
}
