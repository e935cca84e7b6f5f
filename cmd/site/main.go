// Site builds the playground, the lessons and the log reader as a folder that any web server can host.
//
//	go run ./cmd/site -out DIR
package main

import (
	"context"
	"flag"
	"fmt"
	"os"

	"github.com/heapsim/heapsim/cmd/internal/site"
)

func main() {
	out := flag.String("out", "", "Write the site into this `DIR`: a new or empty one, or one that holds an earlier site")
	flag.Parse()
	if *out == "" || flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, "usage: site -out DIR")
		os.Exit(2)
	}
	if err := site.Build(context.Background(), *out); err != nil {
		fmt.Fprintln(os.Stderr, "site:", err)
		os.Exit(1)
	}
	fmt.Printf("The site is in %s. Put that folder on any web server.\n", *out)
}
