//go:build !unix

package main

import "os"

// peakResident is 0, for unknown: only Unix tells a parent its child's peak memory.
func peakResident(*os.ProcessState) uint64 { return 0 }
