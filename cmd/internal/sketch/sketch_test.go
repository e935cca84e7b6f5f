package sketch

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
)

// classic hides C behind A, once A is black and B is grey.
const classic = "example=lost-object&stores=1.3:A.2:C,1.3:B.2:-"

func parse(t *testing.T, address string) (*Sketch, error) {
	t.Helper()
	query, err := url.ParseQuery(address)
	require.NoError(t, err)
	return Parse(query)
}

func run(t *testing.T, address string) []Step {
	t.Helper()
	s, err := parse(t, address)
	require.NoError(t, err, address)
	steps, err := Run(t.Context(), s)
	require.NoError(t, err, address)
	return steps
}

func last(steps []Step) Step { return steps[len(steps)-1] }

func states(step Step) map[string]State {
	all := map[string]State{}
	for _, o := range step.Objects {
		all[o.Name] = o.State
	}
	return all
}

// assertTells checks that the phrases come in the steps' sentences, in that order.
func assertTells(t *testing.T, steps []Step, phrases ...string) {
	t.Helper()
	var sentences []string
	for _, step := range steps {
		sentences = append(sentences, step.Sentence)
	}
	rest := strings.Join(sentences, "\n")
	for _, phrase := range phrases {
		require.Contains(t, rest, phrase)
		_, rest, _ = strings.Cut(rest, phrase)
	}
}

func TestEveryCollectorThatCollectsIsOffered(t *testing.T) {
	for _, builtIn := range heapsim.Collectors() {
		offered := slices.ContainsFunc(collectors, func(c *collector) bool { return c.policy == builtIn.Name })
		assert.Equal(t, builtIn.Name != "nogc", offered, builtIn.Name)
	}
}

func TestABarrierSavesTheObjectThatIsLostWithoutIt(t *testing.T) {
	for _, c := range []struct {
		address, holder, lost, unheard string
		rescue                         []string
	}{
		{classic, "A", "C", "A.2 = C", []string{"dirties A's card", "cleans it", "A is scanned again: it points at C"}},
		{classic + "&collector=metronome", "A", "C", "B.2 = null", []string{"overwritten: C turns grey", "C is scanned"}},
		{"example=old-to-young", "B", "D", "B.2 = new D", []string{"puts B in the remembered set", "B is in the remembered set", "B points at D"}},
		{"example=old-to-young&collector=balanced", "B", "D", "B.2 = new D", []string{"dirties B's card", "B is outside the collection", "B points at D"}},
	} {
		t.Run(c.address, func(t *testing.T) {
			steps := run(t, c.address+"&barrier=off")
			loss := steps[len(steps)-2]
			require.Equal(t, KindLoss, loss.Kind)
			assert.Contains(t, loss.Sentence, "never heard of the store "+c.unheard)
			assert.Equal(t, Lost, states(loss)[c.lost])
			assert.Equal(t, []Place{{c.holder, 1}}, loss.Dangling)
			assert.Equal(t, KindCrash, last(steps).Kind)

			steps = run(t, c.address+"&barrier=on")
			assertTells(t, steps, c.rescue...)
			assert.Equal(t, KindEnd, last(steps).Kind)
			assert.Equal(t, Idle, states(last(steps))[c.lost])
		})
	}
}

func TestAPointerThatACopyingCollectionMissedDangles(t *testing.T) {
	for _, name := range []string{"gencon", "balanced"} {
		steps := run(t, "example=old-to-young&barrier=off&stores=3.0:root1:D@9,3.0:B.2:D&collector="+name)
		assertTells(t, steps, "D has moved, but B.2 still points at its old place", "never heard of the store B.2 = D")
		assert.Equal(t, []Place{{"B", 1}}, last(steps).Dangling)
	}
}

func TestTheProgramRunsBetweenTheScansOfAConcurrentMark(t *testing.T) {
	const chain = "roots=A&objects=A@0:B-,B@1:C-,C@2:D-,D@3:E-,E@4:F-,F@5:G-,G@6:H-,H@7:I-,I@8:J-,J@9:K-,K@10:L-,L@11:--" +
		"&collections=usual,usual,usual,full,usual,usual,usual,usual"
	for _, name := range []string{"optavgpause", "metronome"} {
		scansWithTurn := map[int]int{}
		for _, step := range run(t, chain+"&collector="+name) {
			if strings.Contains(step.Sentence, "is scanned") && step.Turn != nil {
				scansWithTurn[step.Collection]++
			}
		}
		assert.Equal(t, map[int]int{1: 12, 2: 12, 3: 12, 5: 12, 6: 12, 7: 12, 8: 12}, scansWithTurn, name)
	}
}

func TestWhatEachCollectorTells(t *testing.T) {
	for address, phrases := range map[string][]string{
		"example=first": {"Roots point at A and E", "A is scanned: it points at B and C", "F and G are still white", "It freed F and G."},
		"example=cycle": {"A has a count of 0", "B's count falls to 0", "It freed A, B and C. D, E and F are unreachable", "leak"},
		"example=cycle&stores=1.0:A.2:C,1.0:A.1:-": {
			"C's count rises to 2", "B's count falls to 0", "A root points at D. For this collection that counts too, which makes 2",
			"B has a count of 0", "C's count falls to 1", "roots stop counting",
		},
		"example=snapshot&stores=1.2:A.1:-":                                   {"B turns grey", "Collection 1 is over. It freed nothing."},
		"example=snapshot&stores=1.2:A.1:-&collector=optavgpause":             {"Collection 1 is over. It freed B and C."},
		"example=snapshot":                                                    {"D starts black", "B and C are unreachable, but still there", "It freed B and C."},
		"example=snapshot&collector=optavgpause":                              {"D starts white", "Collection 1 is over", "Collection 2 is over"},
		"example=lost-object&stores=1.3:A.2:C,1.3:A.1:-,1.3:B.1:A&barrier=on": {"B.1 = A is left out, because the program has no way to reach B"},
		"example=old-to-young&stores=2.0:B.2:D@9": {
			"A, which is copied to survivor space at age 1", "B, which is copied, and is old enough", "B points at D",
			"joins the remembered set", "Collection 3 begins", "leaves the remembered set",
		},
		"example=old-to-young&stores=3.0:A.1:-&collections=usual,usual,usual,full": {"B is unreachable, but still there", "It freed B."},
	} {
		t.Run(address, func(t *testing.T) { assertTells(t, run(t, address), phrases...) })
	}
}

func TestMemoryShowsWhereTheSurvivorsLie(t *testing.T) {
	for name, want := range map[string]string{"mark-sweep": "_B_D_FG", "mark-compact": "BDFG", "semispace": "FDGB", "metronome": "_B_D_FG"} {
		var layout string
		for _, space := range last(run(t, "example=moving&collector="+name)).Memory {
			for _, block := range space.Blocks {
				layout += strings.Repeat("_", int(block.Gap)) + block.Name
			}
		}
		assert.Equal(t, want, layout, name)
	}
}

func TestEveryExampleRunsUnderEveryCollector(t *testing.T) {
	for _, e := range examples {
		for _, c := range collectors {
			assert.Equal(t, KindEnd, last(run(t, "example="+e.Name+"&collector="+c.Name)).Kind, "%s under %s", e.Name, c.Name)
		}
	}
}

func TestABadAddressIsRefused(t *testing.T) {
	const twelve = "objects=A@0:--,B@1:--,C@2:--,D@3:--,E@4:--,F@5:--,G@6:--,H@7:--,I@8:--,J@9:--,K@10:--,L@11:--"
	for address, want := range map[string]string{
		"example=lost-objcet":                   "lost-object",
		"collector=nogc":                        "nogc",
		"colour=red":                            `"colour", which this page does not know`,
		"step=1&step=2":                         "gives step= twice",
		"step=-1":                               "not the number of a step",
		"barrier=maybe":                         "neither on nor off",
		"objects=a":                             `"a" is not written like A@0:B-`,
		"objects=A@16:--":                       "the last is 15",
		"objects=A@0:--,A@1:--":                 "two objects are named A",
		"objects=A@0:--&stores=1.0:root1:B@0":   "two objects are in cell 0",
		"objects=A@0:B-&stores=1.0:root1:B@1":   "no object B",
		"roots=A":                               "no object A",
		"stores=1.0:Z.1:-":                      "no object Z",
		"stores=2.1:root1:-":                    "collection 2, which is not run",
		"stores=0.0:root1:-":                    "collection 0, which is not run",
		"stores=1.0:root5:-":                    "is not written like",
		"roots=-,-,-,-,-":                       "at most 4 roots",
		twelve + ",M@12:--":                     "at most 12 objects",
		twelve + "&stores=1.0:root1:M@12":       "at most 12 objects",
		"collections=" + repeated("full", 9):    "at most 8 collections",
		"stores=" + repeated("1.0:root1:-", 25): "at most 24 stores",
		"objects=" + strings.Repeat("x", 1<<20): "over 1000 characters",
	} {
		_, err := parse(t, address)
		assert.ErrorContains(t, err, want, "%.80s", address)
	}
}

func repeated(item string, count int) string {
	return strings.Join(slices.Repeat([]string{item}, count), ",")
}
