// Finds private keys however source code wraps them. Scanners know only a bare PEM block.
import { looksRandom, maskOf } from "./mask";

export const PRIVATE_KEY_START = /-----BEGIN [A-Z0-9 ]*PRIVATE KEY|BEGIN SSH2 ENCRYPTED PRIVATE KEY|Private-Lines: \d/;
const END = /END [A-Z0-9 ]*PRIVATE KEY|Private-MAC: /;
/** The "n" of a written-out `\n` is no part of a row. */
const ROW = /(?<!\\)[A-Za-z0-9+/]{16}[A-Za-z0-9+/]*={0,2}/g;
/** The short last row, or PGP's checksum: all that a line or a string holds. */
const SHORT_ROW = /(?<=^|[\s"'`>]|\\n)[A-Za-z0-9+/=]{2,}(?=(\\+[rn])*(["'`<]|\\?\s{0,4}$|-----END)|\\+[rn])/g;
/** Blank lines and headers such as "Version: GnuPG" come before the first row. */
const MOST_LINES_WITHOUT_ROW = 8;
/** In hex: a DER sequence that opens with a version number, as PKCS #1, PKCS #8 and EC keys do. */
const DER_KEY = /^30(82....|81..|[2-7].)02010[01](02|30|04)/;

/** In a URL or a form, escapes break the rows up, and the spaces of the marker are "%20" or "+". */
const URL_ENCODED_KEY = /(PRIVATE(?:%20|\+)KEY(?:(?:%20|\+)BLOCK)?-----)%0[AD][\w%+/=.-]{40}[\w%+/=.-]*/gi;

const MASK = maskOf("private key");

/** Masks the rows of each key. Its markers, and the code around it, stay. */
export function maskPrivateKeys(lines: string[]): string[] {
  let linesLeft = 0;
  let hasRows = false;
  return lines.map((text, index) => {
    const line = text.includes("-----%") ? text.replace(URL_ENCODED_KEY, `$1${MASK}`) : text;
    const starts = line.length >= 16 && startsKey(line);
    if (!starts && linesLeft === 0) {
      return line;
    }
    const masked = line.replace(ROW, (row) => (row.length >= 40 || looksRandom(row) ? MASK : row));
    hasRows = masked !== line || (hasRows && !starts);
    const isLast = hasRows && (/=[^\w=]*$/.test(line) || lines.slice(index, index + 3).some((it) => END.test(it)));

    const ends = END.test(line) && !PRIVATE_KEY_START.test(line.slice(line.search(END)));
    linesLeft = ends ? 0 : starts || masked !== line ? (hasRows ? 2 : MOST_LINES_WITHOUT_ROW) : linesLeft - 1;
    return isLast ? maskShortRows(masked) : masked;
  });
}

/** In a line that holds a whole key, only what stands between its last full row and its end. */
function maskShortRows(line: string): string {
  const start = line.lastIndexOf(MASK) + 1;
  const end = line.search(END) + 3;
  const [from, to] = [start > 0 ? start - 1 + MASK.length : 0, end > start + 2 ? end : line.length];
  return line.slice(0, from) + line.slice(from, to).replace(SHORT_ROW, MASK) + line.slice(to);
}

/** By its marker, or as base64 of a key: with its marker, as Kubernetes stores one, or with none. */
function startsKey(line: string): boolean {
  return (
    PRIVATE_KEY_START.test(line) || (line.match(/(?<!\\)[A-Za-z0-9+/]{40}[A-Za-z0-9+/]*/g) ?? []).some(isEncodedKey)
  );
}

function isEncodedKey(base64: string): boolean {
  const bytes = Buffer.from(base64, "base64");
  return (
    /-----BEGIN [A-Z0-9 ]*PRIV|^openssh-key-v1/.test(bytes.toString("latin1")) ||
    DER_KEY.test(bytes.toString("hex", 0, 8))
  );
}
