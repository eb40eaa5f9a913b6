import { DASHES, HASH, SLASHES, STARS, TEMPLATE_TAGS } from "./layout";
import { languageFrom, nested, quoted, raw } from "./lexed";

const SLASH_LINE = /\/\/.*/;
const HASH_LINE = /#.*/;
const DASH_LINE = /--.*/;
const STAR_BLOCK = raw("/*", "*/");
const NESTED_STAR_BLOCK = nested("/*", "*/");

/** Strings that cannot pass the end of their line, so that a stray quote misleads no further. */
const DOUBLE_LINE = /"(?:\\.|[^"\\\n])*"?/;
const SINGLE_LINE = /'(?:\\.|[^'\\\n])*'?/;
const CHARACTER = /'(?:\\.[^'\n]*|[^'\\\n])'/;
const ESCAPE = /\\./;
const HEREDOC = /<<[-~]?[ \t]*["'\\]?(?<tag>[A-Za-z_]\w*)["']?.*[^]*?(?:^[ \t]*\k<tag>\r?$|(?![^]))/;
const TEMPLATE = [raw("{{", "}}"), raw("{%", "%}"), raw("<%", "%>")];

const UNINDENTED_HASH = { ...HASH, isUnindented: true };

function slashed(literals: RegExp[], block = NESTED_STAR_BLOCK) {
  return languageFrom({ style: SLASHES, comments: [SLASH_LINE, block], literals });
}

export const swift = slashed([
  /(?<!#)(?<fence>#+)(?<quote>"""|"|\/)[^]*?(?:\k<quote>\k<fence>|(?![^]))/,
  quoted('"""'),
  DOUBLE_LINE,
]);
export const kotlin = slashed([/"""[^]*?(?:"{3,}|(?![^]))/, DOUBLE_LINE, CHARACTER, /`.*?`/]);
export const dart = slashed([
  /\br(?<quote>"""|'''|"|')[^]*?(?:\k<quote>|(?![^]))/,
  ...['"""', "'''"].map(quoted),
  DOUBLE_LINE,
  SINGLE_LINE,
]);
export const groovy = slashed([...['"""', "'''"].map(quoted), raw("$/", "/$"), DOUBLE_LINE, SINGLE_LINE], STAR_BLOCK);
export const zig = languageFrom({
  style: SLASHES,
  comments: [SLASH_LINE],
  literals: [/\\\\.*/, DOUBLE_LINE, CHARACTER],
});
/** Objective-C, Protocol Buffers, Solidity, shaders, and JSON with comments. */
export const cLike = slashed([DOUBLE_LINE, SINGLE_LINE], STAR_BLOCK);

export const scss = languageFrom({
  style: STARS,
  comments: [SLASH_LINE, STAR_BLOCK],
  // A custom property keeps a comment in its value, and a selector must not be parted from its brace.
  literals: [/url\([^()"']*\)/, DOUBLE_LINE, SINGLE_LINE, /^[ \t]*--[\w-]+:[^;]*/, /[^\s;{}/]\s*\n/],
  hazards: /[#@](?=\{)/g,
});

export const sql = languageFrom({
  style: DASHES,
  comments: [DASH_LINE, NESTED_STAR_BLOCK],
  literals: [
    /(?<dollar>\$\w*\$)[^]*?(?:\k<dollar>|(?![^]))/,
    /\bFROM stdin;[^]*?(?:^\\\.|(?![^]))/,
    // Dialects disagree on whether \' ends a string, so nothing after one is trusted.
    /'[^']*\\'[^]*/,
    ...["'", '"', "`"].map((quote) => raw(quote)),
    ...TEMPLATE,
  ],
  hazards: TEMPLATE_TAGS,
});

export const lua = languageFrom({
  style: DASHES,
  comments: [/--\[(?<depth>=*)\[[^]*?(?:\]\k<depth>\]|(?![^]))/, DASH_LINE],
  literals: [/\[(?<level>=*)\[[^]*?(?:\]\k<level>\]|(?![^]))/, quoted('"'), quoted("'")],
});

export const haskell = languageFrom({
  style: DASHES,
  comments: [/(?<![!#$%&*+./<=>?@\\^|~:-])--+(?![!#$%&*+./<=>?@\\^|~:-]).*/, nested("{-", "-}")],
  literals: [/\[[\w.]+\|(?!\w+ ?<-)[^]*?(?:\|\]|(?![^]))/, quoted('"""'), CHARACTER, quoted('"')],
});

export const toml = languageFrom({
  style: HASH,
  comments: [HASH_LINE],
  literals: [/"""(?:\\[^]|[^\\])*?(?:"{3,5}|(?![^]))/, /'''[^]*?(?:'{3,5}|(?![^]))/, DOUBLE_LINE, /'[^'\n]*'?/],
});

export const terraform = languageFrom({
  style: HASH,
  comments: [HASH_LINE, SLASH_LINE, STAR_BLOCK],
  literals: [HEREDOC, DOUBLE_LINE],
});

/** Tree-sitter has a grammar for it, but V8 spends many seconds optimising that. */
export const powershell = languageFrom({
  style: HASH,
  comments: [raw("<#", "#>"), /(?<![\w$/-])#.*/],
  literals: [
    /@(?<quote>["'])[ \t]*\r?$[^]*?(?:^\k<quote>@|(?![^]))/,
    /`\r?[^]/,
    new RegExp(`["“”](?:\`[^]?|${nested("$(", ")", "\\([^()]*\\)|[^]").source}|[^"“”])*["“”]?`),
    /['‘’][^'‘’]*['‘’]?/,
  ],
});

export const graphql = languageFrom({ style: HASH, comments: [HASH_LINE], literals: [quoted('"""'), DOUBLE_LINE] });

/** An indented comment would be handed to the shell as a line of the recipe. */
export const makefile = languageFrom({
  style: UNINDENTED_HASH,
  comments: [/^ *#.*/, /#(?<=^\t[ \t]*#).*/],
  literals: [/^[ \t]*(?:(?:export|override)[ \t]+)*define\b[^]*?(?:^[ \t]*endef\b|(?![^]))/],
});

export const dockerfile = languageFrom({ style: HASH, comments: [/#(?<=^[ \t]*#).*/], literals: [HEREDOC, /`\r?\n/] });

/** An indented line may continue the value above it. */
const CONTINUED = /\n(?=[ \t]+\S)/;

export const ini = languageFrom({
  style: { open: ";", close: "", isUnindented: true },
  comments: [/[;#](?<=^[ \t]*.).*/],
  literals: [CONTINUED, quoted('"""')],
});

/** One entry on each line, as in .gitignore. */
export const lineList = languageFrom({ style: UNINDENTED_HASH, comments: [/^#.*/], literals: [/(?!)/] });

const PERL_QUOTES = ["{}", "()", "[]", "<>"].map(
  ([open = "", close = ""]) => nested(open, close, "\\\\[^]|[^]").source,
);
const PERL_BRACKETS = `(?:${PERL_QUOTES.join("|")})`;
const PERL_OPERATOR = String.raw`(?<![\w$@%&>:-])`;
const until = (name: string) => String.raw`(?:\\[^]?|[^\\])*?(?:\k<${name}>|(?![^]))`;

export const perl = languageFrom({
  style: HASH,
  comments: [HASH_LINE],
  literals: [
    /^=[a-z][^]*?(?:^=cut.*|(?![^]))/,
    /^__(?:END|DATA)__[^]*/,
    /^format\b.*=\s*$[^]*?^\.$/,
    /<<~?(?<mark>["'])(?<words>.*?)\k<mark>[^]*?(?:^[ \t]*\k<words>\r?$|(?![^]))/,
    HEREDOC,
    /[$*][#"'`/]|\w'(?=\w)/,
    new RegExp(String.raw`${PERL_OPERATOR}(?:s|tr|y)\s*${PERL_BRACKETS}(?:\s*${PERL_BRACKETS})?`),
    new RegExp(String.raw`${PERL_OPERATOR}(?:q[qwrx]?|m)\s*${PERL_BRACKETS}`),
    new RegExp(String.raw`${PERL_OPERATOR}(?:s|tr|y)(?<two>[^\w\s=;)}])${until("two")}${until("two")}`),
    new RegExp(String.raw`${PERL_OPERATOR}(?:q[qwrx]?|m)(?: *(?=[/"'|!]))?(?<one>[^\w\s=;)}])${until("one")}`),
    /\/\/|(?=\/)(?<=(?:[~(,{;!|&=?:]|\b(?:split|if|unless|and|or|not|grep|while|return))\s*)\/(?:\\[^]|[^\\/])*\//,
    ...['"', "'", "`"].map(quoted),
  ],
});

/** For an unknown language with `#` comments. It avoids whatever is a literal in any such language. */
export const hashed = languageFrom({
  style: HASH,
  comments: [/#=[^]*?=#|#\[(?<level>=*)\[[^]*?\]\k<level>\]/, /(?<!\S)#.*/],
  literals: [
    HEREDOC,
    /\[(?<equals>=*)\[[^]*?(?:\]\k<equals>\]|(?![^]))/,
    /~[a-zA-Z](?:\([^)]*\)|\[[^\]]*\]|\{[^}]*\})/,
    ESCAPE,
    /\w'(?=\w)/,
    ...['"""', "'''", '"', "'", "`"].map(quoted),
    ...TEMPLATE,
  ],
  hazards: TEMPLATE_TAGS,
});

export const nix = languageFrom({
  style: HASH,
  comments: [HASH_LINE, STAR_BLOCK],
  literals: [/\w'+/, /''(?:''['$\\]|[^])*?(?:''(?!['$\\])|(?![^]))/, quoted('"')],
});

export const lisp = languageFrom({
  style: { open: ";;", close: "" },
  comments: [/;.*/, nested("#|", "|#")],
  literals: [ESCAPE, quoted('"')],
});

export const erlang = languageFrom({
  style: { open: "%%", close: "" },
  comments: [/%.*/],
  literals: [/\$\\?./, raw('"""'), quoted('"'), quoted("'")],
});
