package vm

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
)

// stringTable finds the interned strings by their text, without keeping them alive.
type stringTable struct {
	entries []internedString
	byText  map[string]int // an index in entries
	young   bool           // some entry may not be Old
}

type internedString struct {
	text   string
	object heap.Ref
}

func (s *stringTable) find(text string) heap.Ref {
	if i, found := s.byText[text]; found {
		return s.entries[i].object
	}
	return heap.Null
}

// put files a string, in place of any with the same text.
func (s *stringTable) put(h *heap.Heap, text string, o heap.Ref) {
	i, found := s.byText[text]
	if !found {
		i = len(s.entries)
		s.entries = append(s.entries, internedString{text: text})
		s.byText[text] = i
	}
	s.entries[i].object = o
	s.young = s.young || !h.Is(o, heap.Old)
}

// filter points each entry at where its string is now, and drops those of dead ones.
func (s *stringTable) filter(h *heap.Heap, survivor func(heap.Ref) heap.Ref) hooks.TableCounts {
	counts := hooks.TableCounts{Candidates: uint64(len(s.entries))}
	s.young = false
	// Going backwards, the last entry has been seen already, and can fill a gap.
	for i := len(s.entries) - 1; i >= 0; i-- {
		o := survivor(s.entries[i].object)
		if o == heap.Null {
			s.remove(i)
			counts.Cleared++
			continue
		}
		s.entries[i].object = o
		s.young = s.young || !h.Is(o, heap.Old)
	}
	return counts
}

func (s *stringTable) remove(i int) {
	last := len(s.entries) - 1
	s.byText[s.entries[last].text] = i
	delete(s.byText, s.entries[i].text)
	s.entries[i] = s.entries[last]
	s.entries = s.entries[:last]
}

func (s *stringTable) rename(renamed Visitor) {
	for i := range s.entries {
		s.entries[i].object = renamed(s.entries[i].object)
	}
	s.young = len(s.entries) > 0
}

// sweepStrings clears the table of dead strings. A young trace reports nothing, and has nothing to
// do unless the collector has put a string in the nursery against [Request.Tenured].
//
// Upstream: MM_RootScanner::scanClearable.
func (tr *Trace) sweepStrings(c Tracer) hooks.TableCounts {
	table := &tr.vm.language.strings
	if !tr.Young {
		return table.filter(tr.vm.Heap, c.Survivor)
	}
	if table.young {
		table.filter(tr.vm.Heap, c.Survivor)
	}
	return hooks.TableCounts{}
}

// Intern is String.intern(): it returns the one string with that text. If the string table has none,
// it allocates a string and its bytes, in tenure. The table keeps no string alive, and a string has
// no slots for the workload to use. It is a safepoint.
//
// Upstream: j9gc_internString.
func (t *Thread) Intern(text string) Ref {
	t.mustRun("Intern")
	v := t.vm
	known := v.loadWeak(v.language.strings.find(text))
	if known != heap.Null {
		if t.strict {
			t.expire()
		}
		return t.ref(known)
	}
	bytes := t.newSlow("Intern", v.layout.Array(0, uint64(len(text))).inTenure(), nil)
	made := t.newLinked("Intern", v.layout.stringShape().inTenure(), bytes)
	// Another thread may have interned the same text meanwhile.
	known = v.loadWeak(v.language.strings.find(text))
	if known != heap.Null {
		return t.ref(known)
	}
	v.language.strings.put(t.heap, text, made.at)
	return made
}

// stringShape is that of a string: a reference to its bytes, which is a hidden slot, a hash and two flags.
func (l Layout) stringShape() Shape { return l.Object(0, l.SlotSize+6) }
