package whatif

import (
	"fmt"

	"github.com/heapsim/heapsim/internal/units"
)

// Figure is one range of a prediction, in words.
type Figure struct {
	Name  string `json:"name"`
	Range string `json:"range"`
}

// Figures are the ranges that people are shown. Each reads "-" if no model completes.
func (p *Prediction) Figures() []Figure {
	figures := []Figure{
		{"collections", p.Collections.Counts()},
		{"bytes moved", p.MovedBytes.format(func(bytes int64) string { return units.FormatSize(uint64(bytes)) })},
		{"total pause", p.PausedNs.Times()},
		{"longest pause", p.MaxPauseNs.Times()},
	}
	if p.OutOfMemory == p.Models {
		for i := range figures {
			figures[i].Range = "-"
		}
	}
	return figures
}

// Outcome says whether the program gets to its end.
func (p *Prediction) Outcome() string {
	switch p.OutOfMemory {
	case 0:
		return "completes"
	case p.Models:
		return "runs out of memory, or thrashes"
	}
	return fmt.Sprintf("may run out of memory, or thrash: %d of %d models do", p.OutOfMemory, p.Models)
}

// Times spells a range of nanoseconds.
func (r Range) Times() string { return r.format(units.FormatDuration[int64]) }

// Counts spells a range of counts.
func (r Range) Counts() string {
	return r.format(func(n int64) string { return units.FormatCount(uint64(n)) })
}

func (r Range) format(spell func(int64) string) string {
	if r.Low == r.High {
		return spell(r.Best)
	}
	return fmt.Sprintf("%s (%s to %s)", spell(r.Best), spell(r.Low), spell(r.High))
}
