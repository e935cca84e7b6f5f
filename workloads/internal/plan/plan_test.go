package plan

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/internal/exact"
)

func TestADrawLooksAtFewItemsAndFindsTheRightOne(t *testing.T) {
	const kinds, draws = 20_000, 2000
	r := exact.NewRand(1)
	items := make([]Item, kinds)
	for i := range items {
		items[i] = Item{Weight: exact.Pow(10, 6*r.Float()), Texts: i}
	}
	m := newMix(items)
	drawn, twin := exact.NewRand(2), exact.NewRand(2)
	passed := 0
	for range draws {
		share := twin.Float()
		want := m.search(0, share)
		require.Equal(t, want, m.draw(drawn).Texts)
		passed += want - m.guide[int(share*kinds)]
	}
	require.Less(t, passed, 2*draws, "items passed over")
}

func TestAScheduleFindsWhatALinearSearchDoes(t *testing.T) {
	r := exact.NewRand(1)
	for _, actions := range []int{1, 2, 7, 8, 100} {
		s := newSchedule(actions)
		for range 500 {
			s.set(r.IntN(actions), r.Below(100))
			from, now := r.IntN(actions+1), r.Below(30)
			want := from
			for want < actions && s.due(want) > now {
				want++
			}
			require.Equal(t, want, min(s.firstDue(from, now), actions))
		}
	}
}
