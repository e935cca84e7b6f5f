package verbose_test

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/verbose"
)

// loggedNames returns a thread's name as a parser reads it back from the three places that print it.
func loggedNames(t *testing.T, name string) (short, long, old string) {
	events := append([]hooks.Event{
		&hooks.ExclusiveAccessAcquire{LastResponderName: name},
		&hooks.GCIncrementStart{Allocation: hooks.AllocationStats{LargestConsumerName: name, LargestConsumerBytes: 1}},
		&hooks.SystemGCStart{GCStartData: hooks.StartData{LastResponderName: name}},
	}, &hooks.SystemGCEnd{})
	current := attributesOf(t, write(t, asXML, events...))
	return current["response-info/lastname"][0], current["largest-consumer/threadName"][0],
		attributesOf(t, write(t, asOld, events...))["time/lastthreadname"][0]
}

func TestThreadNamesAreEscapedAndCutWhole(t *testing.T) {
	repeat := strings.Repeat
	for name, want := range map[string][2]string{
		`<a href="x">&'$</a>`:   {`<a href="x">&'$</a>`, `<a href="x">&'$</a>`},
		"a\t\r\n\x01\xff\uFFFF": {"a\t\r\n\uFFFD\uFFFD\uFFFD", "a\t\r\n\uFFFD\uFFFD\uFFFD"},
		repeat("x", 127):        {repeat("x", 63), repeat("x", 127)},
		repeat("é", 100):        {repeat("é", 31), repeat("é", 63) + "..."},
		repeat("🧵", 50):         {repeat("🧵", 15), repeat("🧵", 31) + "..."},
		repeat("&", 200):        {repeat("&", 12), repeat("&", 25) + "..."},
	} {
		short, long, old := loggedNames(t, name)
		assert.Equal(t, want, [2]string{short, long})
		assert.Equal(t, short, old)
	}
}

func FuzzThreadName(f *testing.F) {
	f.Add("</x>\x00\xc3")
	f.Fuzz(func(t *testing.T, name string) {
		short, long, _ := loggedNames(t, name)
		assert.True(t, strings.HasPrefix(long, short), "%q does not start with %q", long, short)
	})
}

// scramble fills a payload with small, huge, negative and awkward values.
func scramble(r *rand.Rand, v reflect.Value) {
	number := []uint64{0, 0, 1, 2, 3, 4, r.Uint64()}[r.IntN(7)]
	switch {
	case v.CanUint():
		v.SetUint(number)
	case v.CanInt():
		v.SetInt(int64(number))
	case v.Kind() == reflect.Bool:
		v.SetBool(number != 0)
	case v.Kind() == reflect.String:
		v.SetString("<$/\x02&>/"[:number%8])
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			scramble(r, field)
		}
	}
}

// randomEvents follows INITIALIZED with events of any kind.
func randomEvents(r *rand.Rand, vm *hooks.Initialized, count int) []hooks.Event {
	events := []hooks.Event{vm}
	for len(events) < count {
		if e := hooks.ID(r.IntN(hooks.Count)).New(); e.ID() != hooks.IDInitialized {
			scramble(r, reflect.ValueOf(e).Elem())
			events = append(events, e)
		}
	}
	return events
}

var policyFamilies = []string{"gencon", "optavgpause", "balanced", "metronome"}

// A recording may have been edited, or may lack hooks, so a writer can count on nothing.
func TestAnyEventsInAnyOrderGiveAWellFormedLog(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, policy := range policyFamilies {
		for range 5 {
			events := randomEvents(r, initialized(policy), 1000)
			assert.Greater(t, len(attributesOf(t, write(t, asXML, events...))), 20)
			assert.Contains(t, attributesOf(t, write(t, asOld, events...)), "initialized")
			assert.Greater(t, strings.Count(write(t, verbose.Options{}, events...), "\n"), 1)
		}
	}
}
