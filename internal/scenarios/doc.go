// Package scenarios holds the named runs, and the digests that pin what each of them writes.
package scenarios
