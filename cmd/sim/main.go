// Sim simulates a garbage-collected heap. Run "sim help" for its flags and subcommands.
package main

import "github.com/heapsim/heapsim/cmd/cli"

func main() { cli.Main() }
