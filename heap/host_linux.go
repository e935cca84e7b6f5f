package heap

import (
	"os"
	"runtime"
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

// reserve returns n zeroed words outside Go's heap, or nil if the kernel refuses. They take memory
// only once touched, and are given back when the result is unreachable.
func reserve(n int) *reservation {
	const flags = syscall.MAP_ANON | syscall.MAP_PRIVATE | syscall.MAP_NORESERVE
	bytes, err := syscall.Mmap(-1, 0, n*wordBytes, syscall.PROT_READ|syscall.PROT_WRITE, flags)
	if err != nil {
		return nil
	}
	r := &reservation{unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(bytes))), n)}
	runtime.AddCleanup(r, func(bytes []byte) { _ = syscall.Munmap(bytes) }, bytes)
	return r
}
