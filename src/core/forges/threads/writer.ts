// Every write to a pull request. Each is made only if it changes something, and never twice.
import { isDeepStrictEqual } from "node:util";
import { digest } from "../../system/digest";
import { count } from "../../text/count";
import type { Forge, NewThread } from "../clients/forge";
import { forgeErrorIn, hasStatus } from "../clients/transport";
import { explain } from "../open-pull-request";
import type { Diff } from "./diff";
import type { Fixes } from "./fixes";
import { withMarker, type Posted, type SummaryMarker } from "./marker";
import { readPosted } from "./read-posted";
import type { Tracked } from "./reconcile";
import { suggestionText, threadText } from "./text";

/** More would bury the discussion. The rest are in the summary, and get threads as these are closed. */
const MOST_OPEN_THREADS = 25;
const MOST_ATTEMPTS = 3;
/** With the text, the summary stays under GitHub's 65,536 characters. */
const MARKER_LENGTH = 25_000;

const isOpen = ({ state }: Posted) => state === "open" || state === "unconfirmed";

export class Writer {
  readonly problems: string[] = [];
  private readonly written = { added: 0, closed: 0, edited: 0, summary: false };

  constructor(
    private readonly forge: Forge,
    private readonly head: string,
    private readonly scope: string,
  ) {}

  get report(): string {
    const { added, closed, edited, summary } = this.written;
    const parts = [
      summary && "the summary",
      added > 0 && count(added, "new thread"),
      closed > 0 && count(closed, "closed thread"),
      edited > 0 && count(edited, "updated thread"),
    ].filter(Boolean);
    return parts.length > 0 ? `Published ${parts.join(", ")}.` : "The pull request is up to date.";
  }

  /** Gives each open finding in the diff a thread, errors first, and sets its `thread`. */
  async addThreads(tracked: Tracked[], diff: Diff, fixes: Fixes | undefined): Promise<void> {
    const room = MOST_OPEN_THREADS - tracked.filter(({ thread, posted }) => thread && posted.state === "open").length;
    const wanted = tracked
      .filter(({ thread, posted, isCounted }) => !thread && isCounted && posted.state === "open")
      .filter(({ finding }) => diff.position(finding?.path, finding?.line))
      .sort((a, b) => a.posted.rule.severity.localeCompare(b.posted.rule.severity))
      .slice(0, Math.max(room, 0));
    const suggestions = await fixes?.suggest(wanted.flatMap(({ finding }) => finding ?? []));

    const drafts = new Map<Tracked, NewThread>();
    for (const it of wanted) {
      const suggestion = it.finding && suggestions?.get(it.finding);
      const range = this.forge.suggestionFence && suggestion;
      const position = range
        ? diff.position(it.posted.path, range.startLine + range.original.length - 1, range.startLine)
        : diff.position(it.posted.path, it.finding?.line);
      if (position) {
        drafts.set(it, {
          ...position,
          body: this.threadBody(it, suggestion && suggestionText(suggestion, this.forge)),
        });
      }
    }
    if (drafts.size > 0) {
      await this.postThreads(drafts).catch((error: unknown) => this.note("Some threads were not posted.", error));
    }
  }

  /** Only a change of state resolves or reopens a thread, so one that a person resolved or reopened stays so. */
  async updateThreads(tracked: Tracked[]): Promise<void> {
    for (const it of tracked) {
      const { thread, before, posted } = it;
      if (!thread || !before || isDeepStrictEqual(before, posted)) {
        continue;
      }
      try {
        if (isOpen(before) !== isOpen(posted)) {
          await this.forge.setResolved(thread, !isOpen(posted)).catch((error: unknown) => this.noteUnresolved(error));
        }
        await this.forge.editThread(thread, this.threadBody(it));
        this.written[isOpen(before) && !isOpen(posted) ? "closed" : "edited"]++;
      } catch (error) {
        this.note("Some threads were not updated.", error);
        if (!hasStatus(error, 404)) {
          return;
        }
      }
    }
  }

  /** Without `state`, what the summary knows of findings stays as it is. */
  async writeSummary(text: string, footer: string, state?: { review: string; tracked: Tracked[] }): Promise<void> {
    await this.untilWritten(async () => {
      const { summary } = readPosted(await this.forge.readConversation(), this.scope);
      const marker: SummaryMarker = {
        ...{ version: 1, scope: this.scope, review: "", findings: [], sightings: {} },
        ...(state ? { review: state.review, ...memoryOf(state.tracked) } : summary?.marker),
        text: digest(text, this.head),
      };
      if (summary?.marker.text !== marker.text || summary.marker.review !== marker.review) {
        const body = withMarker(marker, `${text}\n\n${footer}`);
        this.written.summary = true;
        await (summary ? this.forge.editComment(summary.comment, body) : this.forge.addComment(body));
      }
    });
  }

  /** A forge refuses all of a review for one line that its diff lacks, and does not say which. */
  private async postThreads(drafts: Map<Tracked, NewThread>): Promise<void> {
    const missing = async (wanted: Tracked[]) => {
      const { all } = readPosted(await this.forge.readConversation(), this.scope);
      for (const it of wanted) {
        it.thread = all.find(({ posted, thread }) => thread && isOpen(posted) && posted.id === it.posted.id)?.thread;
        it.before = undefined;
      }
      return wanted.filter(({ thread }) => !thread);
    };
    const post = async (wanted: Tracked[]): Promise<void> => {
      let left = wanted;
      try {
        await this.untilWritten(async () => {
          if ((left = await missing(left)).length > 0) {
            await this.forge.addThreads(
              left.flatMap((it) => drafts.get(it) ?? []),
              this.head,
            );
          }
        });
      } catch (error) {
        if (!hasStatus(error, 400, 422)) {
          throw error;
        }
        const half = Math.ceil(left.length / 2);
        for (const part of left.length > 1 ? [left.slice(0, half), left.slice(half)] : []) {
          await post(part);
        }
      }
    };

    await post([...drafts.keys()]);
    this.written.added = drafts.size - (await missing([...drafts.keys()])).length;
  }

  /** `write` first looks at what is there, because a request that ended in a 502 may have been carried out. */
  private async untilWritten(write: () => Promise<void>): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      try {
        await write();
        return;
      } catch (error) {
        if (attempt === MOST_ATTEMPTS || !forgeErrorIn(error)?.isTransient) {
          throw error;
        }
      }
    }
  }

  private threadBody(tracked: Tracked, suggestion?: string): string {
    const marker = { version: 1, scope: this.scope, finding: tracked.posted } as const;
    return withMarker(marker, threadText(tracked, this.head, suggestion));
  }

  /** A token that may not resolve still marks the thread in its text. Any other failure is tried again next run. */
  private noteUnresolved(error: unknown): void {
    if (forgeErrorIn(error) && !hasStatus(error, 403)) {
      throw error;
    }
    this.note("Threads were marked, but could not be resolved. On GitHub, that takes contents: write.");
  }

  private note(what: string, error?: unknown): void {
    const problem = error === undefined ? what : `${what} ${explain(error)}`;
    if (!this.problems.includes(problem)) {
      this.problems.push(problem);
    }
  }
}

/** What the next run needs, as far as there is room: first the findings that have a waiver or a thread. */
function memoryOf(tracked: Tracked[]): Pick<SummaryMarker, "findings" | "sightings"> {
  const rank = ({ thread, posted }: Tracked) => (thread ? 0 : posted.state === "waived" ? 1 : 2);
  const live = tracked.filter(({ posted }) => posted.state !== "gone").sort((a, b) => rank(a) - rank(b));
  for (let length = Math.min(live.length, 500); ; length = Math.floor(length * 0.8)) {
    const kept = live.slice(0, length);
    const memory = {
      findings: kept.flatMap(({ thread, posted }) => (thread ? [] : posted)),
      sightings: Object.fromEntries(kept.flatMap(({ posted, sighting }) => (sighting ? [[posted.id, sighting]] : []))),
    };
    if (withMarker({ version: 1, scope: "", review: "", text: "", ...memory }, "").length <= MARKER_LENGTH) {
      return memory;
    }
  }
}
