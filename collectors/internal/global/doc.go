// Package global is the mark-sweep-compact collector of optthruput, optavgpause and gencon. It
// manages tenure, which is the whole heap unless there is a nursery. Tenure has a small object area
// (SOA) and, above it, a large object area (LOA).
//
// One collection, with the world stopped (cycle.go):
//
//  1. Take over the work of a concurrent mark, if one has got far enough, or else drop it (final.go).
//  2. Mark all that the roots reach, then judge references and unload classes.
//  3. Sweep the gaps between marked objects onto the free lists, or only begin to (sweeping.go).
//  4. Compact, if the free memory is in pieces too small to use (compaction.go).
//  5. Grow or shrink tenure (sizing.go), retry the allocation, and size the LOA (loa.go).
//
// Between collections no object is marked, except by a concurrent mark (concurrent.go) or where a
// concurrent sweep has yet to pass.
//
// The rules are those of Eclipse OMR and OpenJ9. A line that starts "Upstream:" names the function
// that the code follows. A name in brackets beside a constant is upstream's macro for it, its field
// (in MM_GCExtensionsBase unless said), or the function that has the figure.
// docs/collectors/standard.md lists the differences.
package global
