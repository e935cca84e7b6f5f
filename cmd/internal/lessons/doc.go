// Package lessons reads the lessons, runs their experiments, and checks their exercises.
//
// Each file in source is one lesson. The site makes its page from that, and the tests make docs/lessons.
// They also run each command and exercise, and check the lesson's claims and figures.
//
//	go test ./cmd/internal/lessons -update            rewrites the figures and docs/lessons
//	go test ./cmd/internal/lessons -update -pictures  also makes the pictures again, with Chromium
package lessons
