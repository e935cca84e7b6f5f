// Package lessons puts the lessons' files into the binary, so that their commands work in any folder.
package lessons

import "embed"

// Programs are the workload files and traces. A run names one as lesson:fifo.yaml.
//
//go:embed *.yaml *.trace
var Programs embed.FS

// Pictures are for the site's pages. A program that does not use them does not carry them.
//
//go:embed *.png
var Pictures embed.FS
