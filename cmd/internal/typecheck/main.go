// Typecheck checks packages for the system that GOOS and GOARCH name. It works from source, which
// takes a small part of the time that compiling them and all their imports for that system would.
//
//	GOOS=windows typecheck ./...
package main

import (
	"fmt"
	"os"

	"golang.org/x/tools/go/packages"
)

func main() {
	const fromSource = packages.NeedTypes | packages.NeedSyntax | packages.NeedImports | packages.NeedDeps
	loaded, err := packages.Load(&packages.Config{Mode: fromSource}, os.Args[1:]...)
	if err != nil {
		fmt.Fprintln(os.Stderr, "typecheck:", err)
		os.Exit(1)
	}
	if packages.PrintErrors(loaded) > 0 {
		os.Exit(1)
	}
}
