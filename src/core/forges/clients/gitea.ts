// Gitea and Forgejo. Their routes follow GitHub's, so Octokit sends them, and each answer is checked here.
import { Octokit } from "@octokit/core";
import * as z from "zod/mini";
import { groupBy } from "../../system/group-by";
import type { Address, Comment, Forge, Thread } from "./forge";
import { hasStatus, type ForgeFetch } from "./transport";

const WRITERS = ["owner", "admin", "write"];

const teamShape = z.object({ units_map: z.record(z.string(), z.string()) });
const userShape = z.object({ id: z.number(), login: z.string() });
const commitShape = z.object({ sha: z.string() });
const pullShape = z.object({ title: z.string(), body: z.string(), base: commitShape, head: commitShape });
const reviewShape = z.object({
  id: z.number(),
  user: z.nullable(userShape),
  state: z.string(),
  comments_count: z.number(),
});
const commentShape = z.object({ id: z.number(), user: z.nullable(userShape), body: z.string(), html_url: z.string() });
const onLineShape = z.extend(commentShape, {
  pull_request_review_id: z.number(),
  path: z.string(),
  position: z.number(),
  original_position: z.number(),
});

type OnLine = z.output<typeof onLineShape>;

export function connect({ apiUrl, repository, number }: Address, fetch: ForgeFetch): Forge {
  const { request } = new Octokit({ baseUrl: apiUrl, request: { fetch } });
  const repo = `/repos/${repository}`;
  const pull = `${repo}/pulls/${number}`;
  const get = async <Shape extends z.ZodMiniType>(path: string, shape: Shape) =>
    shape.parse((await request(`GET ${path}`)).data);
  const editComment = async ({ id }: Comment, body: string) => {
    await request(`PATCH ${repo}/issues/comments/${id}`, { body });
  };

  /** The server chooses the size of a page, and drops reviews from it, so only an empty one marks the end. */
  async function readReviews(page = 1): Promise<z.output<typeof reviewShape>[]> {
    const reviews = await get(`${pull}/reviews?limit=50&page=${page}`, z.array(reviewShape));
    return reviews.length === 0 ? [] : [...reviews, ...(await readReviews(page + 1))];
  }

  /** Any token may list who can be assigned. That is the writers, and the members of any team that only reads. */
  async function canWriteByAssignees(id: number): Promise<boolean | undefined> {
    if (!(await get(`${repo}/assignees`, z.array(userShape))).some((user) => user.id === id)) {
      return false;
    }
    // A user's own repository has no teams, and answers 405.
    const teams = await get(`${repo}/teams`, z.array(teamShape)).catch((error: unknown) =>
      hasStatus(error, 405) ? [] : undefined,
    );
    return teams?.every(({ units_map: units }) => WRITERS.includes(units["repo.code"] ?? "")) || undefined;
  }

  return {
    async readPullRequest() {
      const { title, body, base, head } = await get(pull, pullShape);
      return { title, description: body, base: base.sha, head: head.sha };
    },

    async readConversation() {
      const self = await get("/user", userShape);
      const commentOf = ({ id, user, body, html_url: url }: z.output<typeof commentShape>): Comment => {
        const author = { id: user?.id ?? -1, name: user?.login ?? "Ghost" };
        return { id, author, isOwn: author.id === self.id, body, url };
      };
      const comments = await get(`${repo}/issues/${number}/comments`, z.array(commentShape));
      const onLines: OnLine[] = [];
      for (const { id, user, state, comments_count: count } of await readReviews()) {
        // An administrator's token is shown the drafts of others.
        if (count > 0 && (state !== "PENDING" || user?.id === self.id)) {
          onLines.push(...(await get(`${pull}/reviews/${id}/comments`, z.array(onLineShape))));
        }
      }
      return { comments: comments.map(commentOf), threads: threadsOf(onLines, commentOf) };
    },

    async canWrite({ id, name }) {
      try {
        const path = `${repo}/collaborators/${encodeURIComponent(name)}/permission`;
        return WRITERS.includes((await get(path, z.object({ permission: z.string() }))).permission);
      } catch (error) {
        if (hasStatus(error, 403, 404)) {
          return hasStatus(error, 404) ? false : canWriteByAssignees(id);
        }
        throw error;
      }
    },

    async addComment(body) {
      await request(`POST ${repo}/issues/${number}/comments`, { body });
    },

    editComment,

    async addThreads(threads, head) {
      // A review has one thread on each line, so a second finding on a line goes in a second review.
      const onEachLine = [...groupBy(threads, ({ path, line }) => `${line} ${path}`).values()];
      for (let index = 0; onEachLine.some((same) => index < same.length); index++) {
        const comments = onEachLine
          .flatMap((same) => same[index] ?? [])
          .map(({ path, line, body }) => ({ path, new_position: line, body }));
        await request(`POST ${pull}/reviews`, { event: "COMMENT", commit_id: head, comments });
      }
    },

    editThread: ({ first }, body) => editComment(first, body),

    async setResolved({ first }, isResolved) {
      try {
        await request(`POST ${repo}/pulls/comments/${first.id}/${isResolved ? "resolve" : "unresolve"}`);
      } catch (error) {
        // Gitea has had this since 1.26.
        if (!hasStatus(error, 404, 405)) {
          throw error;
        }
      }
    },
  };
}

/**
 * Gitea has no threads, only comments on the same line. A reply from the page joins the review that it answers. One
 * that is part of a new review answers the latest thread on its line.
 */
function threadsOf(onLines: OnLine[], commentOf: (comment: OnLine) => Comment): Thread[] {
  const oldestFirst = onLines.toSorted((a, b) => a.id - b.id);
  return [...groupBy(oldestFirst, (it) => `${it.position} ${it.original_position} ${it.path}`).values()].flatMap(
    (same) => {
      const threads = new Map<number, Thread>();
      for (const it of same) {
        const comment = commentOf(it);
        const answered =
          threads.get(it.pull_request_review_id) ?? (comment.isOwn ? undefined : [...threads.values()].at(-1));
        if (answered) {
          answered.replies.push(comment);
        } else {
          threads.set(it.pull_request_review_id, { id: String(it.id), first: comment, replies: [] });
        }
      }
      return [...threads.values()];
    },
  );
}
