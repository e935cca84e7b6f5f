package jvmopt

// Disregard says that options which have been read turn out to have no effect, so that those
// that were given earn a warning after all.
func (s *Set) Disregard(names ...string) {
	for _, name := range names {
		if v := s.peek(name); v != nil {
			v.used = false
		}
	}
}
