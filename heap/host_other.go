//go:build !linux

package heap

// Elsewhere the arena is always an ordinary slice, which is copied to grow.

func preferHugePages([]uint32) {}

func reserve(int) *reservation { return nil }
