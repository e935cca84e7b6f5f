package jvmopt

// Set holds the options of one run. Where an option is repeated, the one that the VM reads last counts.
// A nil Set holds none.
type Set struct {
	given     map[*Row]*Value
	arguments []*argument
	skipped   [skipReasons][]skippedItem
	remarks   []string
	tolerated []error
	settled   map[string]uint64
}

// argument is one option as the user typed it.
type argument struct {
	typed string
	// order is its readingOrder, and position its place on the line.
	order, position int
	// used says that the option has had an effect, so that it needs no warning.
	used bool
}

// SetUsed says whether the option has had an effect.
func (v *Value) SetUsed(used bool) { v.source.used = used }

// Value returns what an option was set to, or nil if it was not given.
func (s *Set) Value(row *Row) *Value {
	if s == nil {
		return nil
	}
	return s.given[row]
}

// Typed lists the options that have a row, as they were typed, with those that later ones override.
func (s *Set) Typed() (all []string) {
	for _, arg := range s.arguments {
		all = append(all, arg.typed)
	}
	return all
}

// Effective lists those of them that have had an effect.
func (s *Set) Effective() (used []string) {
	for _, arg := range s.arguments {
		if arg.used {
			used = append(used, arg.typed)
		}
	}
	return used
}

// Peek runs look, which can read options without saying that they have an effect.
func (s *Set) Peek(look func()) {
	used := make([]bool, len(s.arguments))
	for i, arg := range s.arguments {
		used[i] = arg.used
	}
	look()
	for i, arg := range s.arguments {
		arg.used = used[i]
	}
}

// Warn adds to the Warnings.
func (s *Set) Warn(message string) { s.remarks = append(s.remarks, message) }

// Tolerate notes that the real VM refuses a line which can run here. It does nothing with nil.
func (s *Set) Tolerate(r *RefusalError) {
	if r != nil {
		s.tolerated = append(s.tolerated, r)
	}
}

// Tolerated returns all that Tolerate has noted as an error, or nil.
func (s *Set) Tolerated() error { return Join(s.tolerated...) }

// Refusals returns the same as messages.
func (s *Set) Refusals() (messages []string) {
	for _, refusal := range s.tolerated {
		messages = append(messages, refusal.Error())
	}
	return messages
}

// Settle notes the size that an option such as -Xmns came to, whether or not it was given.
func (s *Set) Settle(name string, size uint64) {
	if s == nil {
		return
	}
	if s.settled == nil {
		s.settled = map[string]uint64{}
	}
	s.settled[name] = size
}

// Settled returns what Settle has noted.
func (s *Set) Settled(name string) (size uint64, ok bool) {
	size, ok = s.settled[name]
	return size, ok
}
