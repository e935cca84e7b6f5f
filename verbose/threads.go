package verbose

import "github.com/heapsim/heapsim/hooks"

// A thread has two structures in a real VM, and the logs print the address of one or the other.
// Each simulated thread gets a pair that looks the part.
const (
	firstJavaThread pointer = 0x15600
	firstOMRThread  pointer = 0x15F80
	threadStride            = 0xB00
)

// realThread marks an id that holds an address from a real VM's log. It is above any such
// address, and low enough for a reader of JSON to keep the id exact.
const realThread hooks.ThreadID = 1 << 52

func javaThread(id hooks.ThreadID) pointer { return threadAddress(id, firstJavaThread) }
func omrThread(id hooks.ThreadID) pointer  { return threadAddress(id, firstOMRThread) }

func threadAddress(id hooks.ThreadID, first pointer) pointer {
	if id == 0 || id >= realThread {
		return pointer(id &^ realThread)
	}
	return first + pointer(id-1)*threadStride
}

// threadAt undoes threadAddress.
func threadAt(address, first pointer) hooks.ThreadID {
	switch {
	case address == 0:
		return 0
	case address >= first && (address-first)%threadStride == 0:
		return hooks.ThreadID((address-first)/threadStride) + 1
	}
	return hooks.ThreadID(address) | realThread
}
