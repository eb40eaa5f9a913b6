// The brackets of the code starter.

const NOT_PROSE_OR_DATA = "`!*.{md,mdx,rst,adoc,svg,csv,snap}`";

export const CODE = `(${NOT_PROSE_OR_DATA})`;
export const CODE_BUT_TESTS = `(${NOT_PROSE_OR_DATA}, \`!{test,tests,__tests__}/\`, \`!*[._]{test,spec}.*\`, \`!test_*\`)`;

const anyOf = (...choices: RegExp[]) => `(\`/${choices.map(({ source }) => source).join("|")}/i\`)`;

/** A file that a `@when` leaves out is never judged, and one that it lets in only costs tokens. So they are broad. */
export const PATTERNS = {
  secret: anyOf(
    /(pass|pwd|secret|token|key|credential|auth)\w*(\W+(\w+\W+)?["'](\w+ )?[^\s"']{6}|[:= >]+[^\s(]{6,}(\s*$|\s+#|<\/))/,
    /private key|a[ks]ia\w{16}|\b(glpat|xox.)-|:\/\/\S*:\S+@|\d[a-z]+\d[a-z]+\d|[a-z\d]{20}\d|\d[a-z\d]{15}|[a-z\d]{40}/,
  ),
  switchedOff: anyOf(
    /skip|xfail|\b[xf](it|test|describe)\b|\.(only|todo|fixme)\b|[@[](ignore|disabled)|disabled_/,
    /(\/\/|#|\/\*)\s*(assert|(expect|it|test|describe)\(|(def|func) test|@test)/,
    /continue-on-error|allow_failure|\|\| true/,
  ),
  assertion: anyOf(/assert|expect[({_]|\.should|\brequire\.|\bt\.(error|fatal)/),
  breakpoint: anyOf(/^\s*(debugger;|breakpoint\(\)|binding\.pry)\s*$|\bpdb\.set_trace\(|\bdbg!\(/),
  injection: anyOf(
    /sql|query\w*\(|\b(select|delete)\b.*\bfrom\b|\bwhere\b.*[=(]|insert into|order by/,
    /exec\w*\(|spawn|system\(|subprocess|shell ?[=:]|command(::new|context)?\(|process\.?(start|builder)|\beval\b|github\.event/,
    /html|<\/\w+>.*["']|\|\s*safe\b|\braw\(|\.(send|write)\(|\$_(get|post|request)/,
    /(open|file(sync)?|path\.(join|resolve|combine)|paths?\.(get|of))\(/,
  ),
  endpoint: anyOf(
    /(route|router|app|mux)\.(get|post|put|patch|delete|route|handle)|handlefunc|[@[](http)?(get|post|put|patch|delete)/,
  ),
  logged: anyOf(
    /(log|print|console|error|raise).*(passw|secret|token|key|credential|cookie|header|mail|phone|body|user)/,
  ),
  caught: anyOf(/\b(catch|except|rescue|recover)\b|\b_ = |\.ok\(\);/),
  unfinished: anyOf(/\b(todo|fixme|hack|stub|dummy)\b|(not.?|un)implemented|for now/),
};
