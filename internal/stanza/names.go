package stanza

const rootName = "verbosegc"

// Dialect is the format that a stanza's name belongs to.
type Dialect int

// The dialects.
const (
	Unknown Dialect = iota
	Either
	Current
	Old
)

// DialectOf tells which format has top-level elements of this name.
func DialectOf(name string) Dialect {
	switch name {
	case "initialized":
		return Either
	case "af", "sys", "con", "gc", "increment":
		return Old
	case "exclusive-start", "exclusive-end", "af-start", "af-end", "sys-start", "sys-end",
		"allocation-satisfied", "allocation-unsatisfied", "allocation-stats", "allocation-taxation",
		"cycle-start", "cycle-continue", "cycle-end", "gc-start", "gc-end", "gc-op", "percolate-collect", "heap-fixup",
		"concurrent-kickoff", "concurrent-start", "concurrent-end", "concurrent-halted", "concurrent-aborted",
		"concurrent-global-final", "concurrent-collection-start", "concurrent-collection-end",
		"trigger-start", "trigger-end", "out-of-memory", "utilization-tracker-overflow", "non-monotonic-time":
		return Current
	}
	return Unknown
}

// beginsStanza reports whether a tag cannot lie inside the open stanza, which must then have been cut.
// outdented says that the tag stands left of that stanza's inner lines.
func beginsStanza(name, open string, outdented bool) bool {
	switch name {
	case "gc-op":
		return open != "concurrent-end"
	case "gc":
		return open == "gc" || DialectOf(open) != Old
	case "con", "increment":
		return outdented || DialectOf(open) != Old
	}
	return DialectOf(name) != Unknown
}

// isBare reports whether the logs have an element of this name with no attributes.
func isBare(name string) bool {
	switch name {
	case rootName, "initialized", "system", "vmargs", "region", "metronome":
		return true
	}
	return false
}

// EndsPause reports whether a stanza gives the length of a pause.
func (e *Element) EndsPause() bool {
	switch e.Name {
	case "exclusive-end", "af", "sys", "increment":
		return true
	}
	return e.Name == "con" && e.Value("event") == "collection"
}
