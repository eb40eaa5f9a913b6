// Gitbeaker's own transport sends a POST again after a 502, and follows redirects with the token. So it gets ours.
import {
  AccessLevel,
  MergeRequestDiscussions,
  MergeRequestNotes,
  MergeRequests,
  ProjectMembers,
  Users,
  type DiscussionNoteSchema,
} from "@gitbeaker/core";
import { createRequesterFn, type ResponseBodyTypes } from "@gitbeaker/requester-utils";
import type { Address, Comment, Forge } from "./forge";
import { ForgeError, hasStatus, type ForgeFetch } from "./transport";

export function connect({ serverUrl, apiUrl, repository, number }: Address, fetch: ForgeFetch): Forge {
  const options = { host: apiUrl.replace(/\/api\/v4$/, ""), requesterFn: requesterOn(fetch) };
  const discussions = new MergeRequestDiscussions(options);
  const notes = new MergeRequestNotes(options);

  async function readMergeRequest() {
    const { title, description, diff_refs: refs } = await new MergeRequests(options).show(repository, number);
    // The type leaves out that it is empty until GitLab has made the diff.
    if (!(refs as typeof refs | null)?.head_sha) {
      throw new ForgeError("GitLab has not made the diff of the merge request yet. Run the job again.");
    }
    return { title, description, refs };
  }

  return {
    async readPullRequest() {
      const { title, description, refs } = await readMergeRequest();
      return { title, description: description ?? "", base: refs.start_sha, head: refs.head_sha };
    },

    async readConversation() {
      const self = await new Users(options).showCurrentUser();
      const commentOf = ({ id, author, body }: DiscussionNoteSchema): Comment => ({
        id,
        author: { id: author.id, name: author.username },
        isOwn: author.id === self.id,
        body,
        url: `${serverUrl}/${repository}/-/merge_requests/${number}#note_${id}`,
      });
      const all = (await discussions.all(repository, number, { perPage: 100 })).map(({ id, notes = [] }) => ({
        id,
        isOnLine: notes[0]?.type === "DiffNote",
        comments: notes.filter(({ system }) => !system).map(commentOf),
      }));
      return {
        comments: all.flatMap(({ isOnLine, comments }) => (isOnLine ? [] : comments)),
        threads: all.flatMap(({ id, isOnLine, comments: [first, ...replies] }) =>
          isOnLine && first ? { id, first, replies } : [],
        ),
      };
    },

    async canWrite({ id }) {
      try {
        const member = await new ProjectMembers(options).show(repository, id, { includeInherited: true });
        return (member.access_level as AccessLevel) >= AccessLevel.DEVELOPER;
      } catch (error) {
        if (hasStatus(error, 403, 404)) {
          return hasStatus(error, 404) ? false : undefined;
        }
        throw error;
      }
    },

    async addComment(body) {
      await notes.create(repository, number, body);
    },

    async editComment({ id }, body) {
      await notes.edit(repository, number, id, { body });
    },

    async addThreads(threads, head) {
      const { refs } = await readMergeRequest();
      for (const { path, oldPath, line, oldLine, body } of threads) {
        const place = { old_path: oldPath, new_path: path, old_line: oldLine, new_line: line };
        // `discussions.create` would cut a path at "&".
        await discussions.requester.post(`${encodeURIComponent(repository)}/merge_requests/${number}/discussions`, {
          body: { body, position: { position_type: "text", ...refs, head_sha: head, ...place } },
        });
      }
    },

    async editThread({ id, first }, body) {
      await discussions.editNote(repository, number, id, first.id, { body });
    },

    async setResolved({ id }, isResolved) {
      await discussions.resolve(repository, number, id, isResolved);
    },

    suggestionFence: (linesAbove) => `suggestion:-${linesAbove}+0`,
  };
}

function requesterOn(fetch: ForgeFetch) {
  return createRequesterFn(
    (_service, request) => Promise.resolve(request),
    async (endpoint, request: Record<string, unknown> = {}) => {
      const { prefixUrl, searchParams, method, headers, body } = request as RequestInit & Record<string, string>;
      const url = `${prefixUrl?.replace(/\/$/, "")}/${endpoint}${searchParams ? `?${searchParams}` : ""}`;
      const response = await fetch(url, { method, headers, body });
      const answer = (await response.json()) as ResponseBodyTypes;
      return { body: answer, headers: Object.fromEntries(response.headers), status: response.status };
    },
  );
}
