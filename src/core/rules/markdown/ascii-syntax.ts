/** Characters that a Japanese keyboard, a word processor or a web page puts in place of ASCII ones. */
const LOOKALIKES: [RegExp, string][] = [
  [/[\u00a0\u200b\u200e\u200f\u2028\u2029\u2060\u3000\ufeff]/g, " "],
  [/[、､]/g, ","],
  [/[−–—‐‑]/g, "-"],
  [/[“”]/g, '"'],
];

/** Turns full-width syntax into ASCII, one character for one, so that an offset holds in both texts. */
export function withAsciiSyntax(text: string): string {
  if (!/[^\t -~]/.test(text)) {
    return text;
  }
  const narrow = text.replace(/[\uff01-\uff5e]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - 0xfee0));
  return LOOKALIKES.reduce((result, [lookalike, plain]) => result.replace(lookalike, plain), narrow);
}
