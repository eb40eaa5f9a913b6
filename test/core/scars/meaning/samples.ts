/** Lines where a careless comment does harm. A ¬ stands for a backtick, and a § for a dollar sign. */
const text = (parts: TemplateStringsArray) => parts.raw[0].slice(1).replaceAll("¬", "`").replaceAll("§", "$");

const JSX = text`
const view = (
  <p
    title="one
      two"
    onClick={() =>
      go()
    }
  >
    Some words
    that go on
    <b>bold</b>
    {list.map((item) => (
      <i key={item} />
    ))}

    // not a comment
    &nbsp;
    last
  </p>
);
`;

export const SAMPLES: Record<string, string> = {
  JavaScript: text`
#!/usr/bin/env node
"use strict";
const a = ¬one
  §{[
    ¬inner
    text¬,
  ]}
  two¬;
const b = "one \
two";
/* a
   block */
const c = 4
  / 2 / 1;
const d = /[¬"]/;
function f() {
  return (
    a
  );
}
`,
  JSX,
  TSX: JSX,
  TypeScript: text`
type A = ¬one
§{string}
two¬;
class B<T> {
  @decorated
  field?: T;
}
const c = <string>¬
¬;
`,
  CSS: text`
@charset "utf-8";
a,
b
c {
  content: "one \
two";
  --custom: one
    two;
  background: url(
    a.png
  );
  /* a
     block */
}
`,
  SCSS: text`
@use "sass:math";
// it's a comment
§map: (
  one: 1,
  two: 2,
);
a {
  background: url(//example.com/a.png);
  /* a
     block */
  &:hover,
  &:focus {
    color: red;
  }
}
`,
  GraphQL: text`
"""
A "type"
# text
"""
type A {
  field(
    a: String = "#"
  ): Int
}
`,
  Markdown: text`
# Title
A paragraph
that goes on.

| a | b |
|---|---|
| 1 | 2 |

1. one
   - nested

   more
2. two

¬¬¬js
code

more
¬¬¬
> quoted
lazily

    indented

    code

Underlined
---
[link]: /a
[link]: /b

<pre>

kept
</pre>

<div>
inside
</div>

[link] at the end
¬¬¬
unclosed
`,
  YAML: text`
%YAML 1.2
---
literal: |
  one

  # two
kept: |+
  one

folded: >- # why
    one
    two
empty: |
plain: one
  two
quoted: "one
  two"
list:
  - |
    one

  - [a,
    b]
last: |
  end
`,
  HTML: text`
<!doctype html>
<title>
  A page
</title>
<p
  class="one
  two">
  Some words
  that go on
</p>
<pre>
kept
<b>
as it is</b>
</pre>
<textarea>
typed
</textarea>
<!-- a
comment -->
<script>
  const a = "<p>";
</script>
<style>
  a { color: red }
</style>
`,
  Python: text`
#!/usr/bin/env python3
# coding: utf-8
"""A docstring
on two lines."""
@decorated
def f(a,
      b):
    total = a + \
        b
    if total:
        text = f"""{
            a
        }
        # text
        """
    else:
        text = ("one"
                'two \
three')

    return text
`,
  TOML: text`
a = """
one \"""
# two
"""
b = '''
one\'''
c = [
  "#", # it's
  '"""',
]
[table]
d = 1
`,
  XML: text`
<?xml version="1.0"?>
<!DOCTYPE a [
  <!ENTITY e "one
  two">
]>
<a>
  <b c="one
    two">
    text
    <d/>
    more
  </b>
  <e><![CDATA[
    <kept>
  ]]></e>
  <f>
  </f>
</a>
`,
  SQL: text`
CREATE TABLE a (
  b TEXT -- it's
);
/* a
   block */
INSERT INTO a VALUES ('one
-- it''s
two');
`,
  Bash: text`
#!/bin/bash
cat <<EOF | sort
one
§(date
)
EOF
cat <<-'A' <<B
	one
	A
two
B
echo one \
  two "three
four" 'five
six'
list=(
  one
)
sum=§((1 +
  2))
old=¬date
¬
case §1 in
  a)
    true &&
      false
    ;;
esac
`,
  "C and C++": text`
#define TWICE(a) \
  ((a) + \
   (a))
/* a
   block */
const char *raw = R"x(one
)"
two)x";
int f(int a,
      int b) {
#if A
  return a;
#else
  return b;
#endif
}
`,
  Rust: text`
#![allow(unused)]
/// One
/// two
#[inline]
fn f<'a>(a: &'a str) -> char {
    let b = "one
    two";
    let c = r#"one "
    two"#;
    /* a /* nested */
    block */
    '"'
}
`,
  Java: text`
class A {
    /**
     * Documented.
     */
    @Deprecated
    String text = """
        one
        // two
        """;
    char quote = '"';
}
`,
  Go: text`
//go:build linux

package a

// #include <stdio.h>
// #include <stdlib.h>
import "C"

var raw = ¬one
two¬

func Example() {
	f(1,
		2)
	// Output:
	// one
	// two

}
`,
  Ruby: text`
# frozen_string_literal: true
a = <<~ONE + <<~TWO
  one
ONE
  two #{
    1
  }
TWO
b = %w[
  one
]
c = /one
  two/x
=begin
block
=end
d = a
  .upcase
e = "one" \
  "two"
__END__
data
more
`,
  PHP: text`
<?php
§a = <<<TEXT
  one
  TEXT;
§b = 'one
two';
?>
<p>
  printed
  <?= §a ?>
</p>
<?php if (§a):
  echo §b;
endif ?>
last
`,
  Lua: text`
local a = [==[
one ]]
]==]
--[[ it's
a block ]]
local b = "one \z
  two"
return a,
  b
`,
  Perl: text`
my §a = <<"END";
one
END
my @b = qw(
  one
);
my §c = §#b / 2;
§a =~ s{it's}
  {one
  two}x;
§a =~ /"/;
print "one
two";

=pod

It's text.

=cut

1;
`,
  Make: text`
define GREETING
echo one
echo two
endef
LIST = one \
  two
all:
	§(GREETING)
	echo §(LIST) \
	  three
	echo four
`,
};
