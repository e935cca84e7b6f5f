package keys

import "time"

// Read declares a key, and returns its given value, or def.
func Read[T any](s *Set, name string, def T, format Format[T], help string) T {
	if format.clamp != nil {
		def = format.clamp(def) // a default that follows from another key can fall outside the range
	}
	key := format.key
	key.Name = name
	key.Default = format.Spell(def)
	key.Help = help
	s.Declare(key)

	given := s.find(name)
	if given == nil {
		return def
	}
	value, err := format.parse(given.text)
	if err != nil {
		s.Refuse(name, "%v", err)
		return def
	}
	s.settled = append(s.settled, name+"="+format.Spell(value))
	return value
}

// Size reads a key in the format of [Sizes].
func (s *Set) Size(name string, def, least, most uint64, help string) uint64 {
	return Read(s, name, def, Sizes(least, most), help)
}

// Rate reads a key in the format of [Rates].
func (s *Set) Rate(name string, def, least, most uint64, help string) uint64 {
	return Read(s, name, def, Rates(least, most), help)
}

// Time reads a key in the format of [Times].
func (s *Set) Time(name string, def, least, most time.Duration, help string) time.Duration {
	return Read(s, name, def, Times(least, most), help)
}

// Count reads a key in the format of [Counts].
func (s *Set) Count(name string, def, least, most int, help string) int {
	return Read(s, name, def, Counts(least, most), help)
}

// Number reads a key in the format of [Numbers].
func (s *Set) Number(name string, def, least, most float64, help string) float64 {
	return Read(s, name, def, Numbers(least, most), help)
}

// Share reads a key in the format of [Shares].
func (s *Set) Share(name string, def float64, help string) float64 {
	return Read(s, name, def, Shares(), help)
}

// Switch reads a key in the format of [Switches].
func (s *Set) Switch(name string, def bool, help string) bool {
	return Read(s, name, def, Switches(), help)
}

// Text reads a key in the format of [Texts].
func (s *Set) Text(name, def, help string) string {
	return Read(s, name, def, Texts(), help)
}
