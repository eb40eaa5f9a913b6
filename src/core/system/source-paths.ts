const EXTENSIONS = new Set(
  `js jsx mjs cjs ts tsx mts cts vue svelte astro html htm css scss sass less py pyi pyw rb rake erb php go rs java kt
  kts scala groovy gradle clj cs fs vb c h cc cpp cxx hh hpp m mm swift dart lua pl pm r jl ex exs erl hs ml nim zig sh
  bash zsh fish ps1 psm1 bat cmd mk cmake sql proto graphql tf sol md mdx rst adoc tex`.split(/\s+/),
);

/** Whether the extension is that of source code or a document. The content is not looked at. */
export function isSourcePath(path: string): boolean {
  return EXTENSIONS.has(/\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? "");
}

export function isTest(path: string): boolean {
  return /(^|[/._-])(tests?|specs?|__tests__|mocks?|fixtures?)([/._-]|$)|Tests?\.\w+$/.test(path);
}
