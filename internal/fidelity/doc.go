// Package fidelity holds only tests. They replay the traces from which the real OMR collector was
// recorded, and compare every event, payload field and log line with what it did.
//
// To print the table in docs/fidelity.md:
//
//	go test ./internal/fidelity -run Recordings -v -table
package fidelity
