package verbose

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/heapsim/heapsim/internal/stanza"
)

// A head is what the first stanzas of a log tell about it.
type head struct {
	format  Format
	version string
	// policy is the one named or, failing that, the one that the stanzas show.
	policy string
	// initialized is nil in a log that lacks it. stanzas has all the first ones of the format, that one too.
	initialized *stanza.Element
	stanzas     []*stanza.Element
	options     []string

	// serial rises from each file of a process to the next. With no nursery, the old format counts from 0.
	serial   uint64
	numbered bool
	// date is the first in the log, or 0.
	date    int64
	atStart bool
	// hasFirstPause is for the old format. It can be true where atStart is not.
	hasFirstPause bool
}

func newHead(parts []*stanza.Stanza) *head {
	h := &head{format: XML}
	dialect := stanza.Either
	for _, part := range parts {
		own := stanza.DialectOf(part.Name)
		if part.Kind == stanza.Header {
			h.version = part.Value("version")
			if _, current := part.Attribute("xmlns"); !current {
				h.format = Old
			}
		}
		if dialect == stanza.Either && own != stanza.Unknown {
			dialect = own
		}
		if own == dialect {
			h.stanzas = append(h.stanzas, part.Element)
		}
	}
	if len(h.stanzas) > 0 && h.stanzas[0].Name == "initialized" {
		h.readInitialized(h.stanzas[0])
	}
	if dialect == stanza.Old || dialect == stanza.Either && h.initialized != nil && h.initialized.Value("id") == "" {
		h.format = Old
	} else if len(h.stanzas) > 0 {
		h.format = XML
	}
	h.policy = cmp.Or(h.policy, h.shownPolicy())
	h.findPlace()
	return h
}

func (h *head) readInitialized(e *stanza.Element) {
	h.initialized = e
	h.policy = strings.TrimPrefix(e.ChildWith("attribute", "name", "gcPolicy").Value("value"), policyPrefix)
	for inner := range e.Descendants() {
		if inner.Name == "vmarg" {
			h.options = append(h.options, strings.Clone(inner.Value("name")))
		}
	}
}

// find returns the first element, at any depth, that fits. It is nil if none does.
func (h *head) find(fits func(*stanza.Element) bool) *stanza.Element {
	for _, e := range h.stanzas {
		if fits(e) {
			return e
		}
		for inner := range e.Descendants() {
			if fits(inner) {
				return inner
			}
		}
	}
	return nil
}

func (h *head) findNamed(name string) *stanza.Element {
	return h.find(func(e *stanza.Element) bool { return e.Name == name })
}

// policySigns has, for each policy, the names and types of elements that no policy after it in the list has.
// Nothing shows optthruput, as optavgpause looks the same until its first kickoff.
var policySigns = []struct {
	policy string
	signs  []string
}{
	{"metronome", []string{"heartbeat", "syncgc", "synchgc", "trigger-start", "trigger start", "cycle start"}},
	{"balanced", []string{"allocation-taxation", "increment", "eden", "partial gc", "global mark phase", "global garbage collect"}},
	{"gencon", []string{"nursery", "scavenge", "scavenger"}},
	{"nogc", []string{"epsilon"}},
}

func (h *head) shownPolicy() string {
	for _, p := range policySigns {
		shows := func(e *stanza.Element) bool {
			return slices.Contains(p.signs, e.Name) || slices.Contains(p.signs, e.Value("type"))
		}
		if h.find(shows) != nil {
			return p.policy
		}
	}
	measuresHeap := cmp.Or(h.findNamed("mem-info"), h.findNamed("tenured")) != nil
	marksConcurrently := h.find(func(e *stanza.Element) bool { return strings.HasPrefix(e.Name, "concurrent-") || e.Name == "con" }) != nil
	if measuresHeap && marksConcurrently {
		return "optavgpause"
	}
	return ""
}

func (h *head) family() family { return familyOf(h.policy) }

// findPlace works out where in its process's life the log begins.
func (h *head) findPlace() {
	dated := h.find(func(e *stanza.Element) bool { return e.Value("timestamp") != "" })
	h.date, _ = parseDate(dated.Value("timestamp"))
	first := h.find(func(e *stanza.Element) bool { return e.Value("id") != "" })
	h.serial, h.numbered = idOf(first), first != nil
	h.atStart = h.serial <= 1
	if h.format == XML {
		// Someone may have cut hours out from between the header and the first pause.
		if len(h.stanzas) > 1 && h.initialized != nil && idOf(h.stanzas[1]) > h.serial+1 {
			h.date, _ = parseDate(h.stanzas[1].Value("timestamp"))
			h.atStart = false
		}
		return
	}
	// The old format numbers each kind of stanza apart. Only the collections share one count.
	if counted := h.find(func(e *stanza.Element) bool { return e.Value("totalid") != "" }); counted != nil {
		h.serial, _ = strconv.ParseUint(counted.Value("totalid"), 10, 64)
		h.atStart = h.atStart && (h.serial <= 1 || h.initialized.Value("timestamp") != "")
	}
	h.hasFirstPause = h.atStart && h.numbered
	if len(h.stanzas) > 0 && h.stanzas[0].Value("event") == "collection" { // its kickoff is in an earlier file
		h.atStart = false
	}
}

// idOf is 0 for an element with no id.
func idOf(e *stanza.Element) uint64 {
	id, _ := strconv.ParseUint(e.Value("id"), 10, 64)
	return id
}

// sameVM reports whether nothing in two heads tells their processes apart.
func (h *head) sameVM(other *head) bool {
	differ := func(a, b string) bool { return a != "" && b != "" && a != b }
	if h.format != other.format || differ(h.version, other.version) || differ(h.policy, other.policy) {
		return false
	}
	return h.initialized == nil || other.initialized == nil || slices.Equal(h.options, other.options)
}

// before reports whether h would be the earlier of two files of one process.
func (h *head) before(other *head) bool { return h.rank() < other.rank() }

func (h *head) rank() uint64 {
	switch {
	case h.atStart && h.initialized != nil:
		return 0
	case h.isBlank():
		return math.MaxUint64
	}
	return min(h.serial, math.MaxUint64-2) + 1
}

// isBlank reports whether the log has no stanza with a number, as a file that was only just opened.
func (h *head) isBlank() bool { return h.initialized == nil && !h.numbered }

// scavengesConcurrently reports whether the head says that a scavenge takes two pauses.
func (h *head) scavengesConcurrently() bool {
	return slices.ContainsFunc(h.options, func(option string) bool {
		return strings.HasPrefix(option, "-Xgc:") && slices.Contains(strings.Split(option[len("-Xgc:"):], ","), "concurrentScavenge")
	})
}
