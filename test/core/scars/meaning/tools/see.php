<?php
// Prints a digest of each file's tokens, or an empty line if PHP rejects it.
ini_set("display_errors", "stderr");
foreach (array_slice($argv, 1) as $path) {
    try {
        $tokens = PhpToken::tokenize(file_get_contents($path), TOKEN_PARSE);
        $code = array_filter($tokens, fn($token) => !$token->is([T_COMMENT, T_WHITESPACE]));
        echo sha1(implode("\0", $code)), "\n";
    } catch (ParseError) {
        echo "\n";
    }
}
