import { oneLine, printable } from "../core/text/printable";

/** For text from a model or a repository. Notifications and prompts turn `[text](command:…)` into a live link. */
export function plainText(text: string): string {
  return printable(oneLine(text)).replaceAll("](", "] (");
}

/** The same for a row of a picker, where `$(name)` would be drawn as an icon. */
export function plainLabel(text: string): string {
  return plainText(text).replaceAll("$(", "\\$(");
}

/** The same for Markdown. `appendText` would leave addresses as links, and stop long lines from wrapping. */
export function plainMarkdown(text: string): string {
  return printable(oneLine(text)).replace(/[!-/:-@[-`{-~]/g, "\\$&");
}
