// Package experiments holds the tests that keep docs/experiments.md true. They run the sweeps of its
// three questions as the page gives them, and check its tables and conclusions against the results.
// That takes about a minute of CPU time, so they run only with -sweeps, or with -update, which also
// replaces the page's plots.
package experiments

//go:generate go test -update
