import type { Language, Layout } from "./layout";

/** The text that a scar goes into has usually just been read, to draw its scars or to warm up. */
let latest: { language: Language; text: string; layout: Layout } | undefined;

/** Nothing for a text that is nested too deeply for its parser. */
export async function layoutOf(language: Language | undefined, text: string): Promise<Layout | undefined> {
  if (!language) {
    return undefined;
  }
  if (latest?.language === language && latest.text === text) {
    return latest.layout;
  }

  try {
    // Some grammars would take all that follows a lone CR for more of a comment.
    const layout = await language.read(text.replace(/\r(?!\n)/g, "\n"));
    latest = { language, text, layout };
    return layout;
  } catch (error) {
    if (error instanceof RangeError) {
      return undefined;
    }
    throw error;
  }
}
