// Prints a digest of each file's tokens, examples and cgo preamble, or an empty line if Go rejects it.
package main

import (
	"crypto/sha1"
	"fmt"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
)

func see(path string) string {
	source, _ := os.ReadFile(path)
	files := token.NewFileSet()
	tree, err := parser.ParseFile(files, path, source, parser.ParseComments)
	if err != nil {
		return ""
	}

	digest := sha1.New()
	var tokens scanner.Scanner
	tokens.Init(files.AddFile("", -1, len(source)), source, nil, 0)
	for _, kind, text := tokens.Scan(); kind != token.EOF; _, kind, text = tokens.Scan() {
		fmt.Fprintln(digest, kind, text)
	}
	for _, example := range doc.Examples(tree) {
		fmt.Fprintln(digest, example.Output)
	}
	for _, declaration := range tree.Decls {
		if group, ok := declaration.(*ast.GenDecl); ok && len(group.Specs) == 1 {
			if spec, ok := group.Specs[0].(*ast.ImportSpec); ok && spec.Path.Value == `"C"` {
				fmt.Fprintln(digest, group.Doc.Text())
			}
		}
	}
	return fmt.Sprintf("%x", digest.Sum(nil))
}

func main() {
	for _, path := range os.Args[2:] {
		fmt.Println(see(path))
	}
}
