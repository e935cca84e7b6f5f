package workloads

import "github.com/heapsim/heapsim/vm"

// recentRoots is the most roots that are searched in turn. It covers the depth of any tree.
const recentRoots = 64

// rootMultiset holds the roots of one thread of a trace, by object id. Roots may
// leave in any order, but mostly leave as from a stack, and that needs no hashing.
type rootMultiset struct {
	recent []idRoot
	older  map[uint64]vm.Root
	// repeats maps a root in older, or in repeats, to the one added before it for the same id.
	repeats map[vm.Root]vm.Root
}

type idRoot struct {
	id    uint64
	root  vm.Root
	slots uint64 // of the object, or 0 where that is not at hand
}

func (s *rootMultiset) add(r idRoot) {
	if len(s.recent) == recentRoots {
		s.age()
	}
	s.recent = append(s.recent, r)
}

// top returns the root added last, if it is among the recent ones.
func (s *rootMultiset) top() idRoot {
	if len(s.recent) == 0 {
		return idRoot{}
	}
	return s.recent[len(s.recent)-1]
}

// age moves the older half of the recent roots into the maps.
func (s *rootMultiset) age() {
	if s.older == nil {
		s.older = map[uint64]vm.Root{}
		s.repeats = map[vm.Root]vm.Root{}
	}
	for _, r := range s.recent[:recentRoots/2] {
		if before, ok := s.older[r.id]; ok {
			s.repeats[r.root] = before
		}
		s.older[r.id] = r.root
	}
	s.recent = append(s.recent[:0], s.recent[recentRoots/2:]...)
}

// remove takes out the newest root for id.
func (s *rootMultiset) remove(id uint64) (vm.Root, bool) {
	last := len(s.recent) - 1
	for i := last; i >= 0; i-- {
		if found := s.recent[i]; found.id == id {
			if i < last {
				copy(s.recent[i:], s.recent[i+1:])
			}
			s.recent = s.recent[:last]
			return found.root, true
		}
	}
	root, ok := s.older[id]
	if before, repeated := s.repeats[root]; repeated {
		s.older[id] = before
		delete(s.repeats, root)
	} else {
		delete(s.older, id)
	}
	return root, ok
}
