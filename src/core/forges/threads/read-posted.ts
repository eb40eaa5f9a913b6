import type { Conversation } from "../clients/forge";
import { markerOf, summaryMarkerShape, threadMarkerShape } from "./marker";
import type { Earlier } from "./match";

/** The summary and the findings that earlier runs left on the pull request. */
export function readPosted({ comments, threads }: Conversation, scope: string) {
  const [summary] = comments.flatMap((comment) => {
    const marker = markerOf(comment, summaryMarkerShape, scope);
    return marker ? { comment, marker } : [];
  });
  const inThreads = threads.flatMap((thread) => {
    const marker = markerOf(thread.first, threadMarkerShape, scope);
    return marker ? { thread, posted: marker.finding } : [];
  });
  // A run may have made a thread for one of these, and failed before it wrote the summary.
  const ids = new Set(inThreads.map(({ posted }) => posted.id));
  const inSummary = (summary?.marker.findings ?? []).flatMap((posted) => (ids.has(posted.id) ? [] : { posted }));
  const all: Earlier[] = [...inThreads, ...inSummary].map((it) => ({
    ...it,
    sighting: summary?.marker.sightings[it.posted.id],
  }));
  return { summary, all };
}
