// Package fidelity holds only tests. They replay the traces from which the real OMR collector was
// recorded, and compare every event, payload field, log line and pause time with what it did.
// They also keep the tables of docs/fidelity.md and docs/cost-model.md.
package fidelity

//go:generate go test -update
