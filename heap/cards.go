package heap

// CardSize is the bytes of heap that one card stands for: 512.
const CardSize = 1 << cardShift

const cardShift = 9

// Card is the state of one card. A collector may use further values of its own.
type Card uint8

// The two states that every card table has.
const (
	Clean Card = iota
	Dirty
)

// pageCards is how many cards are made at once, when the first of them is set.
const pageCards = 2048

// CardTable records which parts of the heap were stored into. Its zero value is all clean.
type CardTable struct {
	pages      []*cardPage
	made       int // the pages that are not nil
	scaleShift int
}

// ScaleTo makes the cards of an empty table as much larger as the heap's records are.
func (t *CardTable) ScaleTo(h *Heap) { t.scaleShift = h.ScaleShift() }

// Shift is the bits of an address that lie within a card.
func (t *CardTable) Shift() uint { return uint(cardShift+t.scaleShift) % 64 } // the remainder spares each shift a test

// Card is the addresses of the table's card that holds a.
func (t *CardTable) Card(a Address) Range {
	n := a >> t.Shift()
	return Range{n << t.Shift(), (n + 1) << t.Shift()}
}

type cardPage struct {
	cards   [pageCards]Card
	unclean int // how many of the cards are not clean
}

// HostBytes is the host memory that the table takes.
func (t *CardTable) HostBytes() uint64 { return uint64(t.made) * pageCards }

// CardRange is the addresses of the card that holds a, in a heap that is not scaled.
func CardRange(a Address) Range {
	start := a &^ (CardSize - 1)
	return Range{start, start + CardSize}
}

// Get is the state of the card that holds a.
func (t *CardTable) Get(a Address) Card {
	n := a >> t.Shift()
	if p := n / pageCards; p < uint64(len(t.pages)) && t.pages[p] != nil {
		return t.pages[p].cards[n%pageCards]
	}
	return Clean
}

// Set gives the card that holds a the state.
func (t *CardTable) Set(a Address, state Card) {
	before := t.Get(a)
	if before == state {
		return
	}
	n := a >> t.Shift()
	p := int(n / pageCards)
	if p >= len(t.pages) {
		t.pages = append(t.pages, make([]*cardPage, p+1-len(t.pages))...)
	}
	if t.pages[p] == nil {
		t.pages[p] = new(cardPage)
		t.made++
	}
	page := t.pages[p]
	page.cards[n%pageCards] = state
	if before == Clean {
		page.unclean++
	} else if state == Clean {
		page.unclean--
	}
}

// Next is the start of the first card that overlaps r and is not clean.
func (t *CardTable) Next(r Range) (Address, bool) {
	end := min((r.End+1<<t.Shift()-1)>>t.Shift(), uint64(len(t.pages))*pageCards)
	for n := r.Start >> t.Shift(); n < end; n++ {
		page := t.pages[n/pageCards]
		if page == nil || page.unclean == 0 {
			n += pageCards - 1 - n%pageCards // skip to the page's last card
		} else if page.cards[n%pageCards] != Clean {
			return n << t.Shift(), true
		}
	}
	return 0, false
}

// Clear cleans every card that overlaps r.
func (t *CardTable) Clear(r Range) {
	for a, ok := t.Next(r); ok; a, ok = t.Next(Range{t.Card(a).End, r.End}) {
		t.Set(a, Clean)
	}
}
