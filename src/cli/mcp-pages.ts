// Clients cut a tool's output, some of them in the middle. An agent must never judge a change that it saw only part of.

/** Gemini CLI keeps 40,000 characters, Codex about 10,000 tokens, and Claude Code 25,000 tokens. */
const MOST_BYTES = 30_000;
/** VS Code shows the agent a longer output as a file. Each build of it has a name of its own. */
const MOST_BYTES_IN_VS_CODE = 8000;
const VS_CODE = /visual studio code|vs ?cod(e|ium)|code-server|code - oss/i;
/** For the words around a page. */
const FRAME_BYTES = 300;

/** Splits text into pages that this client shows whole, at line breaks where it can. `ending` stays in one piece. */
export function pagesFor(client: string, text: string, ending: string): string[] {
  const size = (VS_CODE.test(client) ? MOST_BYTES_IN_VS_CODE : MOST_BYTES) - FRAME_BYTES;
  // A character takes up to four bytes.
  const lines = text.match(new RegExp(`[^\\n]{1,${Math.floor(size / 4) - 1}}\\n?|\\n`, "gu")) ?? [];
  const pages: string[] = [];
  let [page, bytes] = ["", 0];
  for (const [index, line] of lines.entries()) {
    const needed = Buffer.byteLength(index === lines.length - 1 ? line + ending : line);
    if (bytes + needed > size) {
      pages.push(page);
      [page, bytes] = ["", 0];
    }
    page += line;
    bytes += needed;
  }
  return [...pages, page];
}
