package heap

import (
	"os"
	"syscall"
	"unsafe"
)

// hugePage is the usual size of a transparent huge page, in bytes.
const hugePage = 2 << 20

// preferHugePages asks the kernel to back words with huge pages. Records are written and traced all
// over the arena, so small pages cost many faults and TLB misses. A refusal costs only speed.
func preferHugePages(words []uint32) {
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), len(words)*wordBytes)
	if len(bytes) >= 2*hugePage {
		toPageStart := -uintptr(unsafe.Pointer(&bytes[0])) % uintptr(os.Getpagesize())
		_ = syscall.Madvise(bytes[toPageStart:], syscall.MADV_HUGEPAGE)
	}
}
