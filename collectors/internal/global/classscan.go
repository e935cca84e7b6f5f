package global

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
)

// classScanBytes is the tax that scanning one class pays: about the size of upstream's J9Class, and
// a word for its entry in the loader's table (concurrentClassMark).
const classScanBytes = 400 + 8

// classScan is a concurrent mark's search of the class loaders that it has reached. It is repeated at
// each payment until it finds no new loader, and again once card cleaning starts. The cycle cannot
// finish while a scan is pending.
type classScan struct {
	mode    hooks.ScanClassesMode
	scanned map[heap.Ref]bool // loaders
}

func (s *classScan) pending() bool { return s.mode == hooks.ScanClassesPending }

// repeat asks for another scan, if classes are scanned in this cycle.
//
// Upstream: MM_ConcurrentMarkingDelegate::cardCleaningStarted.
func (s *classScan) repeat() {
	if s.mode == hooks.ScanClassesComplete {
		s.mode = hooks.ScanClassesPending
	}
}

// scanClasses marks the classes of each marked loader that is new to it, and returns the tax paid.
//
// Upstream: MM_ConcurrentMarkingDelegate::concurrentClassMark.
// Upstream: MM_ConcurrentMarkingDelegate::concurrentScanningStarted.
func (m *concurrent) scanClasses() (paid uint64) {
	v, s := m.vm, &m.classes
	var classes uint64
	for loader := range v.Loaders() {
		if !v.Heap.Is(loader, heap.Marked) || s.scanned[loader] {
			continue
		}
		s.scanned[loader] = true
		for class := range v.ClassesOf(loader) {
			m.marker.Mark(class)
			classes++
		}
	}
	m.marker.Flush()
	v.Work(v.Costs.RootSlot.Times(classes))
	if classes == 0 {
		s.mode = hooks.ScanClassesComplete
	}
	m.helpers.resume()
	return classes * classScanBytes
}
