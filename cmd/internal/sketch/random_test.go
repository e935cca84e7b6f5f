package sketch

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var seeds = flag.Int("seeds", 10, "random sketches for each collector")

// graph is the plain model of a heap.
type graph struct {
	roots [rootCount]string
	slots map[string][slotsPerObject]string
}

func graphOf(p Picture) graph {
	g := graph{p.Roots, map[string][slotsPerObject]string{}}
	for _, o := range p.Objects {
		g.slots[o.Name] = o.Slots
	}
	return g
}

// live is the part of the graph that its roots reach.
func (g graph) live() graph {
	live := graph{g.roots, map[string][slotsPerObject]string{}}
	for waiting := slices.Clone(g.roots[:]); len(waiting) > 0; waiting = waiting[1:] {
		name := waiting[0]
		if _, seen := live.slots[name]; name != "" && !seen {
			slots := g.slots[name]
			live.slots[name] = slots
			waiting = append(waiting, slots[:]...)
		}
	}
	return live
}

func (g *graph) store(p Place, target string) {
	if p.Holder == "" {
		g.roots[p.Index] = target
		return
	}
	slots := g.slots[p.Holder]
	slots[p.Index] = target
	g.slots[p.Holder] = slots
}

// author writes a random sketch, and keeps the plain model of it.
type author struct {
	*rand.Rand
	graph
	turn   Turn
	stores []string
	// models has the live graph after each number of stores.
	models []graph
}

// pick chooses one of the names, or null.
func (a *author) pick(names []string) string { return append(names, "")[a.IntN(len(names)+1)] }

func (a *author) liveObject() string { return a.pick(slices.Sorted(maps.Keys(a.live().slots))) }

func (a *author) livePlace() Place { return Place{a.liveObject(), a.IntN(slotsPerObject)} }

func (a *author) write(p Place, target, text string) {
	a.store(p, target)
	a.stores = append(a.stores, fmt.Sprintf("%d.%d:%v:%s", a.turn.Collection, a.turn.Gap, p, text))
	a.models = append(a.models, a.live())
}

func (a *author) writeStores() {
	place, from, made := a.livePlace(), a.livePlace(), len(a.slots)
	switch choice := a.IntN(4); {
	case choice == 0 && made < maxObjects:
		a.slots[letter(made)] = [slotsPerObject]string{}
		a.write(place, letter(made), fmt.Sprintf("%s@%d", letter(made), made))
	case choice > 1 && from.Holder != "": // moving a pointer is what hides an object from a mark
		target := a.slots[from.Holder][from.Index]
		a.write(place, target, written(target))
		if _, reachable := a.live().slots[from.Holder]; reachable {
			a.write(from, "", "-")
		}
	default:
		target := a.liveObject()
		a.write(place, target, written(target))
	}
}

func letter(index int) string { return string(rune('A' + index)) }

func written(name string) string { return cmp.Or(name, "-") }

// randomSketch returns an address, and the live graph after each number of its stores.
func randomSketch(seed uint64) (address string, models []graph) {
	a := author{Rand: rand.New(rand.NewPCG(seed, 0)), turn: Turn{Collection: 1}}
	a.graph = graph{[rootCount]string{"A"}, map[string][slotsPerObject]string{}}
	var drawn, objects, collections []string
	for i := range 1 + a.IntN(maxObjects) {
		drawn = append(drawn, letter(i))
	}
	for cell, name := range drawn {
		a.slots[name] = [...]string{a.pick(drawn), a.pick(drawn)}
		objects = append(objects, fmt.Sprintf("%s@%d:%s%s", name, cell, written(a.slots[name][0]), written(a.slots[name][1])))
	}
	for range 1 + a.IntN(maxCollections) {
		collections = append(collections, []string{"usual", "usual", "usual", "full"}[a.IntN(4)])
	}
	a.models = []graph{a.live()}
	for len(a.stores) < maxStores-1 {
		a.turn.Gap += a.IntN(3)
		if a.IntN(5) == 0 && a.turn.Collection < len(collections) {
			a.turn = Turn{Collection: a.turn.Collection + 1}
		}
		a.writeStores()
	}
	return fmt.Sprintf("roots=A&objects=%s&collections=%s&stores=%s",
		strings.Join(objects, ","), strings.Join(collections, ","), strings.Join(a.stores, ",")), a.models
}

func TestRandomSketchesAgreeWithAPlainGraph(t *testing.T) {
	for _, c := range collectors {
		for seed := range uint64(*seeds) {
			address, models := randomSketch(seed)
			address += "&collector=" + c.Name
			steps := run(t, address)
			require.Equal(t, len(models)-1, last(steps).StoresDone, address)
			for _, step := range steps {
				live := models[step.StoresDone]
				require.Equal(t, live, graphOf(step.Picture).live(), address)
				checkStates(t, step, live, address)
			}
		}
	}
}

// checkStates holds a step's colours to what is true of any correct collection.
func checkStates(t *testing.T, step Step, live graph, address string) {
	t.Helper()
	markingIsOver := strings.HasPrefix(step.Sentence, "Marking is over")
	for _, o := range step.Objects {
		_, reachable := live.slots[o.Name]
		dead := slices.Contains([]State{Freed, Lost, Condemned}, o.State) || markingIsOver && o.State == White
		if reachable != o.Reachable || reachable && dead || markingIsOver && o.State == Grey {
			require.Failf(t, "a wrong state", "%+v at %q in %s", o, step.Sentence, address)
		}
	}
}

func TestEachRandomLossIsBlamedOnAStoreThatWasMade(t *testing.T) {
	for _, c := range collectors {
		if c.Barrier == "" {
			continue
		}
		losses := 0
		for seed := uint64(0); seed < uint64(*seeds) || losses < 2; seed++ {
			require.Less(t, seed, uint64(*seeds+1000), "%s loses nothing without its barrier", c.Name)
			address, _ := randomSketch(seed)
			address += "&barrier=off&collector=" + c.Name
			end := last(run(t, address))
			if end.Kind != KindCrash {
				continue
			}
			losses++
			s, _ := parse(t, address)
			blamed := func(store Store) bool {
				return strings.Contains(end.Sentence, "never heard of the store "+store.String())
			}
			assert.True(t, slices.ContainsFunc(s.Stores[:end.StoresDone], blamed), "%q in %s", end.Sentence, address)
			if c.Name == "metronome" {
				assert.Contains(t, end.Sentence, "which cut its way", address)
			}
		}
		t.Log(c.Name, "lost objects in", losses, "sketches")
	}
}
