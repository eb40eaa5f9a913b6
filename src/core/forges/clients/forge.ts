// What publishing needs from a forge. GitLab's merge requests are called pull requests here too.

export interface Forge {
  readPullRequest(): Promise<PullRequest>;
  readConversation(): Promise<Conversation>;
  /** Undefined when the token may not ask. */
  canWrite(author: Author): Promise<boolean | undefined>;
  addComment(body: string): Promise<void>;
  editComment(comment: Comment, body: string): Promise<void>;
  /** With as few notifications as the forge allows. After a failure, some of them may exist. */
  addThreads(threads: NewThread[], head: string): Promise<void>;
  editThread(thread: Thread, body: string): Promise<void>;
  /** Does nothing on a forge that cannot resolve threads. */
  setResolved(thread: Thread, isResolved: boolean): Promise<void>;
  /** The language of a fence that replaces the thread's line and this many above it. Absent if there is none. */
  suggestionFence?: (linesAbove: number) => string;
}

/** Where one pull request is. */
export interface Address {
  kind: "github" | "gitlab" | "gitea";
  serverUrl: string;
  apiUrl: string;
  /** Such as `owner/name`. */
  repository: string;
  number: number;
}

export interface PullRequest {
  title: string;
  description: string;
  /** A commit of the branch that it would be merged into, or that branch as `refs/heads/name`. */
  base: string;
  head: string;
}

export interface Author {
  id: number;
  name: string;
}

export interface Comment {
  id: number;
  author: Author;
  /** It was written by the token's own account. */
  isOwn: boolean;
  body: string;
  url: string;
}

/** A comment on a line, with its replies. */
export interface Thread {
  id: string;
  first: Comment;
  replies: Comment[];
}

/** Each list is oldest first. */
export interface Conversation {
  comments: Comment[];
  threads: Thread[];
}

export interface NewThread {
  path: string;
  oldPath: string;
  line: number;
  /** Set when the change kept the line. */
  oldLine?: number;
  /** Where a suggestion of several lines starts. */
  startLine?: number;
  body: string;
}
