// Package textbook holds only tests. Each runs the collectors on a program for which the
// literature predicts a figure, and compares the two. To print the rows of docs/known-results.md:
//
//	go test ./bench/textbook -v
package textbook
