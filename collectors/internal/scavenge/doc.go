// Package scavenge is the nursery of a generational heap, and the copying collector for it.
//
// The nursery has two halves. The program allocates in one, allocate space, which is called evacuate
// space while it is being emptied. When it is full, a scavenge (cycle.go):
//
//  1. chooses the ages to tenure (tenuring.go);
//  2. copies what the remembered set and the roots refer to: young objects to the other half,
//     survivor space, and old ones to tenure;
//  3. scans the copies and copies what they refer to, until none is left unscanned (copy.go);
//  4. clears dead references, and drops remembered objects that no longer refer to the nursery;
//  5. swaps the halves, moves the boundary between them (tilt.go), and may resize the nursery
//     (sizing.go).
//
// It never visits a dead object, nor tenure. That is safe by one invariant, which the write barrier
// keeps: every tenured object that refers to the nursery is flagged Remembered.
//
// If an object fits nowhere the scavenge backs out (backout.go). Then, or when it sees that coming,
// the request "percolates" to the global collector (percolate.go).
//
// The algorithm is Cheney's (1970) in Ungar's generations (1984), with the hierarchical order of
// Siegwart and Hirzel (2006). One copier stands for all GC threads, and only its cost is shared.
//
// A line that starts "Upstream:" names the function of Eclipse OMR or OpenJ9 that the code follows. A
// name in brackets beside a constant is upstream's macro for it, its field (in MM_GCExtensionsBase
// unless said), or the function that has the figure. docs/collectors/gencon.md lists the differences.
package scavenge
