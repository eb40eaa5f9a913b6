import { Octokit } from "@octokit/core";
import { paginateRest } from "@octokit/plugin-paginate-rest";
import { groupBy } from "../../system/group-by";
import type { Address, Comment, Forge } from "./forge";
import { hasStatus, type ForgeFetch } from "./transport";

interface RestComment {
  id: number;
  user: { id: number; login: string } | null;
  body?: string;
  html_url: string;
}

interface ThreadPage {
  nodes: { id: string; comments: { nodes: { fullDatabaseId: string }[] } }[];
  pageInfo: { hasNextPage: boolean; endCursor: string };
}

const THREADS = `query ($owner: String!, $repo: String!, $pull_number: Int!, $after: String) {
  repository(owner: $owner, name: $repo) { pullRequest(number: $pull_number) { reviewThreads(first: 100, after: $after) {
    nodes { id comments(first: 1) { nodes { fullDatabaseId } } }
    pageInfo { hasNextPage endCursor }
  } } }
}`;

export function connect({ apiUrl, repository, number }: Address, fetch: ForgeFetch): Forge {
  const { request, graphql, paginate } = new (Octokit.plugin(paginateRest))({ baseUrl: apiUrl, request: { fetch } });
  const [owner = "", repo = ""] = repository.split("/");
  const pull = { owner, repo, pull_number: number };
  const issue = { owner, repo, issue_number: number };

  /** Only GraphQL resolves a thread, and by an id of its own. This has one for the id of each first comment. */
  let threadIds: Promise<Map<string | undefined, string>> | undefined;
  async function readThreadIds(after?: string): Promise<Map<string | undefined, string>> {
    type Answer = { repository: { pullRequest: { reviewThreads: ThreadPage } } };
    const { nodes, pageInfo } = (await graphql<Answer>(THREADS, { ...pull, after })).repository.pullRequest
      .reviewThreads;
    const rest = pageInfo.hasNextPage ? await readThreadIds(pageInfo.endCursor) : [];
    return new Map([...nodes.map(({ id, comments }) => [comments.nodes[0]?.fullDatabaseId, id] as const), ...rest]);
  }

  return {
    async readPullRequest() {
      const { data } = await request("GET /repos/{owner}/{repo}/pulls/{pull_number}", pull);
      return { title: data.title, description: data.body ?? "", base: data.base.sha, head: data.head.sha };
    },

    async readConversation() {
      // The token of a workflow may not ask `GET /user`.
      const { viewer } = await graphql<{ viewer: { login: string } }>("{ viewer { login } }");
      const commentOf = ({ id, user, body = "", html_url: url }: RestComment): Comment => {
        const author = { id: user?.id ?? 0, name: user?.login ?? "ghost" };
        return { id, author, isOwn: author.name === viewer.login, body, url };
      };
      const page = { per_page: 100 };
      const comments = await paginate("GET /repos/{owner}/{repo}/issues/{issue_number}/comments", {
        ...issue,
        ...page,
      });
      const onLines = await paginate("GET /repos/{owner}/{repo}/pulls/{pull_number}/comments", { ...pull, ...page });
      const replies = groupBy(onLines, (it) => it.in_reply_to_id ?? 0);
      return {
        comments: comments.map(commentOf),
        threads: (replies.get(0) ?? []).map((first) => ({
          id: String(first.id),
          first: commentOf(first),
          replies: (replies.get(first.id) ?? []).map(commentOf),
        })),
      };
    },

    async canWrite({ name: username }) {
      try {
        const route = "GET /repos/{owner}/{repo}/collaborators/{username}/permission";
        return ["admin", "write"].includes((await request(route, { owner, repo, username })).data.permission);
      } catch (error) {
        if (hasStatus(error, 403, 404)) {
          return hasStatus(error, 404) ? false : undefined;
        }
        throw error;
      }
    },

    async addComment(body) {
      await request("POST /repos/{owner}/{repo}/issues/{issue_number}/comments", { ...issue, body });
    },

    async editComment({ id }, body) {
      await request("PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}", { owner, repo, comment_id: id, body });
    },

    async addThreads(threads, head) {
      await request("POST /repos/{owner}/{repo}/pulls/{pull_number}/reviews", {
        ...pull,
        commit_id: head,
        event: "COMMENT",
        body: "New findings from Kanzaki.",
        comments: threads.map(({ path, line, startLine, body }) => ({
          path,
          line,
          side: "RIGHT",
          body,
          ...(startLine === undefined ? {} : { start_line: startLine, start_side: "RIGHT" }),
        })),
      });
    },

    async editThread({ first }, body) {
      const route = "PATCH /repos/{owner}/{repo}/pulls/comments/{comment_id}";
      await request(route, { owner, repo, comment_id: first.id, body });
    },

    async setResolved(thread, isResolved) {
      const id = (await (threadIds ??= readThreadIds())).get(thread.id);
      const mutation = isResolved ? "resolveReviewThread" : "unresolveReviewThread";
      await graphql(`mutation ($id: ID!) { ${mutation}(input: { threadId: $id }) { thread { id } } }`, { id });
    },

    suggestionFence: () => "suggestion",
  };
}
