package findings_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/cmd/internal/findings"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/verbose"
)

// FuzzAbsurdEvents sends events in any order, with any numbers in them.
func FuzzAbsurdEvents(f *testing.F) {
	for seed := range uint64(10) {
		f.Add(seed, uint16(1500))
	}
	f.Add(uint64(0), uint16(0))
	f.Fuzz(func(t *testing.T, seed uint64, events uint16) {
		random := rand.New(rand.NewPCG(seed, 0))
		h := hooks.New()
		w := findings.Watch(h)
		var heard []hooks.ID
		for id := range hooks.ID(hooks.Count) {
			if h.Hooked(id) {
				heard = append(heard, id)
			}
		}
		// Each run leaves some hooks out, and repeats others.
		for i := range heard {
			heard[i] = heard[i+random.IntN(len(heard)-i)]
		}
		for range events {
			e := heard[random.IntN(len(heard))].New()
			scramble(reflect.ValueOf(e).Elem(), random)
			if random.IntN(4) == 0 {
				e.At().Known = &hooks.FieldSet{}
			}
			h.Dispatch(e)
			if random.IntN(50) == 0 {
				var beat verbose.Heartbeat
				scramble(reflect.ValueOf(&beat).Elem(), random)
				w.Heartbeat(beat)
			}
		}
		found := w.Findings()
		requireWellFormed(t, found)
		require.Equal(t, found, w.Findings(), "asking changes nothing")
		_, err := json.Marshal(found)
		require.NoError(t, err)
	})
}

func scramble(v reflect.Value, random *rand.Rand) {
	numbers := []uint64{0, random.Uint64N(7), random.Uint64N(uint64(time.Second)), random.Uint64(), math.MaxInt64, math.MaxInt64 + 1, math.MaxUint64}
	number := numbers[random.IntN(len(numbers))]
	switch {
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			scramble(v.Field(i), random)
		}
	case v.Kind() == reflect.Bool:
		v.SetBool(number%2 == 0)
	case v.Kind() == reflect.Uint32:
		v.SetUint(random.Uint64N(7))
	case v.CanUint():
		v.SetUint(number)
	case v.CanInt():
		v.SetInt(int64(number))
	}
}
