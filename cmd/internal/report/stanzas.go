package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/record"
	"github.com/heapsim/heapsim/hooks/stats"
)

const (
	// stanzaBudget bounds the bytes of a log's text in a page. It holds some 5,000 pauses, and
	// compresses to about 2 MB.
	stanzaBudget = 16 << 20
	// leastStanzaBytes is what a shorter text counts as, which bounds their number too.
	leastStanzaBytes = 1 << 10
)

// stanza is a log's own text for one pause.
type stanza struct {
	// Earlier is what the log has since the pause before.
	Earlier string `json:"earlier,omitempty"`
	Text    string `json:"text"`
	// Cut says that there was no room for some of either.
	Cut bool `json:"cut,omitempty"`

	number int
}

func (s *stanza) add(text string, inPause bool) {
	part, limit := &s.Earlier, maxLog/4
	if inPause {
		part, limit = &s.Text, maxLog
	}
	if len(*part) >= limit {
		s.Cut = true
		return
	}
	if text[len(text)-1] != '\n' {
		text += "\n"
	}
	s.Cut = s.Cut || len(*part)+len(text) > limit
	*part += clip(text, limit-len(*part))
}

func (s *stanza) bytes() int { return max(len(s.Earlier)+len(s.Text), leastStanzaBytes) }

// pauseClass tells apart the pauses that are thinned apart.
type pauseClass struct {
	kind      stats.Kind
	cause     stats.Cause
	compacted bool
}

// shelf holds an even sample of the texts of one class of pause.
type shelf struct {
	class   pauseClass
	kept    sample[*stanza]
	offered int
	bytes   int
}

// stanzas keeps the text of every pause while there is room. Then it thins the class of pause that
// takes the most, so that the rare ones, which findings tend to point at, keep theirs.
type stanzas struct {
	open    *stanza
	shelves []*shelf
	bytes   int
}

func watchStanzas(h *hooks.Hooks, source func() string, pauses *stats.Stats) *stanzas {
	s := &stanzas{open: &stanza{}}
	subscribeFirst(h, func(e hooks.Event) {
		if text := source(); text != "" && !opensRun(e) {
			s.open.add(text, inPause(e, pauses))
		}
	}, record.DefaultHooks()...)
	return s
}

// endPause returns the pause's text, whether it is kept here or not.
func (s *stanzas) endPause(number int, p *stats.Pause) *stanza {
	ended := s.open
	s.open = &stanza{}
	ended.number = number
	own := s.shelfFor(pauseClass{p.Kind, p.Cause, p.Compacted})
	if own.kept.wants(own.offered) {
		own.kept.add(own.offered, ended)
		s.count(own, ended.bytes())
	}
	own.offered++
	for s.bytes > stanzaBudget {
		s.thin(slices.MaxFunc(s.shelves, func(a, b *shelf) int { return cmp.Compare(a.bytes, b.bytes) }))
	}
	return ended
}

func (s *stanzas) shelfFor(wanted pauseClass) *shelf {
	i := slices.IndexFunc(s.shelves, func(each *shelf) bool { return each.class == wanted })
	if i < 0 {
		i = len(s.shelves)
		s.shelves = append(s.shelves, &shelf{class: wanted, kept: newSample[*stanza](math.MaxInt)})
	}
	return s.shelves[i]
}

func (s *stanzas) count(on *shelf, bytes int) {
	on.bytes += bytes
	s.bytes += bytes
}

func (s *stanzas) thin(fullest *shelf) {
	s.count(fullest, -fullest.bytes)
	fullest.kept.halve()
	for _, each := range fullest.kept.items() {
		s.count(fullest, each.bytes())
	}
}

// finish returns what was kept, with the texts of the pauses that are told in detail, by the pause's number.
func (s *stanzas) finish(detailed map[int]*detail) map[int]*stanza {
	kept := map[int]*stanza{}
	for _, on := range s.shelves {
		for _, each := range on.kept.items() {
			kept[each.number] = each
		}
	}
	for number, each := range detailed {
		kept[number] = each.stanza
	}
	return kept
}
