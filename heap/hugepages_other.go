//go:build !linux

package heap

// preferHugePages does nothing: only Linux takes such advice for memory that Go has allocated.
func preferHugePages([]uint32) {}
