/** What a Japanese keyboard or a word processor types for a piece of syntax, beyond the full-width forms. */
const LOOKALIKES: Record<string, string> = {
  "\u3000": " ",
  "\u00a0": " ",
  "、": ",",
  "､": ",",
  "−": "-",
  "–": "-",
  "‐": "-",
};

/** Turns full-width syntax into ASCII, one character for one, so that an offset holds in both texts. */
export function fold(text: string): string {
  return text.replace(
    /[\uff01-\uff5e\u3000\u00a0、､−–‐]/g,
    (character) => LOOKALIKES[character] ?? String.fromCharCode(character.charCodeAt(0) - 0xfee0),
  );
}
