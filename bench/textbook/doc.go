// Package textbook holds only tests. Each runs the collectors on a program for which the
// literature predicts a figure, and compares the two. They keep the tables of docs/known-results.md.
package textbook

//go:generate go test -update
