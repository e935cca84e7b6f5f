// Package lessons holds the tests that keep docs/lessons true. They run each page's commands, and
// check its claims and its figures against what the commands print.
//
//	go test ./cmd/internal/lessons -update            rewrites the figures
//	go test ./cmd/internal/lessons -update -pictures  also makes the pictures again, with Chromium
package lessons
