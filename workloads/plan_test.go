package workloads_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/workloads"
)

func written(t *testing.T, p *workloads.Plan) string {
	t.Helper()
	var text strings.Builder
	require.NoError(t, p.Write(&text))
	return text.String()
}

func mustRead(t *testing.T, text string) *workloads.Plan {
	t.Helper()
	p, err := workloads.Read(strings.NewReader(text), "text")
	require.NoError(t, err, text)
	return p
}

// fingerprint is all that a workload asks for and does, with a hash of every byte of its events.
func fingerprint(t *testing.T, w *workloads.Workload) []any {
	t.Helper()
	hash := sha256.New()
	events := json.NewEncoder(hash)
	o := machine{seed: 5, subscribe: func(h *hooks.Hooks) {
		h.SubscribeAll(func(e hooks.Event) { assert.NoError(t, events.Encode(e)) })
	}}.mustRun(t, w)
	return []any{w.Heap, w.Collector, w.Options, w.Seed, w.CPUs, o, hash.Sum(nil)}
}

// requireRoundTrip checks that the plan's file holds the same plan, and gives the same run as want.
func requireRoundTrip(t *testing.T, p *workloads.Plan, want *workloads.Workload) {
	t.Helper()
	text := written(t, p)
	require.Equal(t, p, mustRead(t, text), text)
	got, err := workloads.Parse(writeFile(t, "written.yaml", text), 0)
	require.NoError(t, err)
	require.Equal(t, fingerprint(t, want), fingerprint(t, got), text)
}

func TestShippedFilesSurviveWriting(t *testing.T) {
	for _, pattern := range []string{"examples/*.yaml", "../docs/lessons/*.yaml"} {
		paths, err := filepath.Glob(pattern)
		require.NoError(t, err)
		require.NotEmpty(t, paths)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			original, err := workloads.Parse(path, 0)
			require.NoError(t, err)
			requireRoundTrip(t, mustRead(t, string(text)), original)
		}
	}
}

// awkwardTexts mean something else to YAML, or to the reader, unless they are quoted or escaped.
var awkwardTexts = []string{
	"", "plain", "null", "~", "1.0", "yes", "<<", "- a", "a: b", "a #b", "[a], {b}", "'\"\\", "*a", "? a", "---",
	" padded ", "two\nlines\n", "a\r\nb", "tab\t", "no\u00a0break", "\ufeffmark", "end\x1a", "\x00", "é😀\u2028\u0085",
}

// planMaker draws valid plans, in which each field is sometimes set and sometimes left out.
type planMaker struct{ *exact.Rand }

func oneOf[T any](m planMaker, values ...T) T { return values[m.IntN(len(values))] }

// maybe returns the value or its type's zero.
func maybe[T any](m planMaker, value T) T {
	var zero T
	return oneOf(m, zero, value)
}

func some[T any](m planMaker, least, most int, draw func() T) (list []T) {
	for range least + m.IntN(most-least+1) {
		list = append(list, draw())
	}
	return list
}

func (m planMaker) size() uint64 { return oneOf(m, 0, 1024*m.Below(200), m.Below(200_000)) }

func (m planMaker) time() time.Duration {
	return oneOf(m, 0, time.Millisecond, time.Duration(m.Below(500))*time.Microsecond, time.Duration(m.Below(500_000)))
}

func (m planMaker) option() string {
	return oneOf(m, "-Xmx64m", "-Xgc:scvTenureAge=2,tlhInitialSize=4k")
}

func (m planMaker) plan() *workloads.Plan {
	p := &workloads.Plan{
		Description: oneOf(m, awkwardTexts...),
		Collector:   oneOf(m, "", "gencon", "balanced", "metronome"),
		Options:     some(m, 0, 6, m.option),
		Seed:        maybe(m, new(maybe(m, m.Uint64()))),
		CPUs:        m.IntN(4),
		Scale:       m.IntN(4),
		Heap:        maybe(m, uint64(32*mib)),
		Memory:      maybe(m, uint64(1024*mib)),
		Container:   m.Chance(0.3),
		Costs:       maybe(m, []string{"markObject=60ns", "pauseFixed=1ms"}),
		Alternatives: maybe(m, []workloads.Alternative{
			{Name: "smaller machine", Unknown: oneOf(m, awkwardTexts...), Settle: oneOf(m, awkwardTexts...), Set: []string{"cpus=1"}},
		}),
	}
	if m.Chance(0.1) {
		p.Builtin = "mixed:live=64k,total=256k"
		return p
	}
	p.Threads = some(m, 1, 3, m.group)
	p.Actions = some(m, 0, 3, m.action)
	return p
}

func (m planMaker) group() workloads.ThreadGroup {
	return workloads.ThreadGroup{
		Name:   oneOf(m, awkwardTexts...),
		Count:  m.IntN(4),
		Start:  m.time(),
		Rounds: m.IntN(3),
		Phases: some(m, 1, 3, m.phase),
	}
}

func (m planMaker) phase() workloads.Phase {
	p := workloads.Phase{Name: oneOf(m, awkwardTexts...), Release: m.Chance(0.3), Objects: some(m, 0, 3, m.item)}
	p.Duration = m.time()
	if len(p.Objects) > 0 {
		p.Allocate = 1 + m.size()
		p.Rate = maybe(m, 100*mib+m.size())
		p.Pace = maybe(m, 100*mib+m.size())
		p.Mutation = maybe(m, 2*m.Float())
	} else if p.Duration == 0 {
		p.Release = true
	}
	return p
}

func (m planMaker) item() workloads.Item {
	it := workloads.Item{
		Type:    oneOf(m, "", "plain", "finalizable", "soft", "weak", "phantom", "class-loader", "anonymous-class", "interned-string", "monitor"),
		Name:    oneOf(m, awkwardTexts...),
		Weight:  oneOf(m, 0, 1, 1e-9, 100*m.Float()),
		Size:    oneOf(m, 0, 16, 16+m.Below(200)),
		MaxSize: maybe(m, 256+m.Below(1000)),
		Slots:   maybe(m, new(m.IntN(2))),
		Model:   oneOf(m, "", "fixed", "exponential", "decay", "weibull", "pareto", "mixture", "forever"),
	}
	if it.Slots == nil || *it.Slots > 0 {
		it.Cluster = m.IntN(6)
	}
	if it.Model != "forever" {
		it.Lifetime = m.size()
	}
	if it.Model == "weibull" || it.Model == "pareto" {
		it.Shape = maybe(m, 1+m.Float())
	}
	switch it.Type {
	case "plain":
		it.Tenured = m.Chance(0.5)
	case "finalizable":
		it.Finalize = maybe(m, new(m.time()/1000))
		it.Resurrect = maybe(m, m.Float())
	case "soft", "weak", "phantom":
		it.ReferentLifetime = m.size()
	case "class-loader":
		it.Classes = m.IntN(3)
	case "interned-string":
		it.Texts = m.IntN(100)
	}
	return it
}

func (m planMaker) action() workloads.Action {
	a := workloads.Action{Do: oneOf(m,
		"system-gc", "collect", "idle", "softmx", "checkpoint", "heap-walk", "gc-check", "sample", "compile", "critical", "spin")}
	if m.Chance(0.5) {
		a.Every = maybe(m, 5*time.Millisecond+m.time())
		a.At = maybe(m, new(m.time()))
	} else {
		a.EveryAllocated = maybe(m, 50_000+m.size())
		a.AtAllocated = maybe(m, new(m.size()))
	}
	switch a.Do {
	case "idle", "compile", "critical", "spin":
		a.For = maybe(m, new(m.time()))
	case "softmx":
		a.Size = new(maybe(m, uint64(16*mib)))
	case "sample":
		a.Size = maybe(m, new(m.size()))
	}
	return a
}

func TestRandomPlansSurviveWriting(t *testing.T) {
	for seed := range uint64(200) {
		p := planMaker{exact.NewRand(seed)}.plan()
		w, err := p.Workload("random")
		require.NoError(t, err, "seed %d", seed)
		requireRoundTrip(t, p, w)
	}
}

// A field that the random plans never set could be lost in writing, and no test would tell.
func TestRandomPlansSetEveryField(t *testing.T) {
	everSet := map[string]bool{}
	var visit func(reflect.Value)
	visit = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.Slice:
			for _, element := range v.Seq2() {
				visit(element)
			}
		case reflect.Struct:
			for field, value := range v.Fields() {
				if name := v.Type().Name() + "." + field.Name; field.IsExported() {
					everSet[name] = everSet[name] || !value.IsZero()
					visit(value)
				}
			}
		}
	}
	for seed := range uint64(200) {
		visit(reflect.ValueOf(*planMaker{exact.NewRand(seed)}.plan()))
	}
	require.Contains(t, everSet, "Item.Size")
	for name, set := range everSet {
		assert.True(t, set, name)
	}
}

func TestUnsetFieldsTakeTheDocumentedDefaults(t *testing.T) {
	const unset = `
version: 1
threads: {phases: {allocate: 1m, objects: [{}, {type: finalizable, size: 16}, {type: class-loader},
  {model: weibull, lifetime: 9k, cluster: 3}, {model: pareto, lifetime: 9k}, {lifetime: 9k}]}}
actions: [{do: sample}, {do: spin, every: 2ms}, {do: system-gc, every-allocated: 300k}]`
	const spelledOut = `
version: 1
threads: {name: worker, count: 1, rounds: 1, phases: {allocate: 1m, objects: [
  {type: plain, weight: 1, size: 64, max-size: 64, cluster: 1, lifetime: 0},
  {type: finalizable, size: 16, slots: 1, finalize: 1us}, {type: class-loader, classes: 1},
  {model: weibull, lifetime: 9k, shape: 0.5, cluster: 3, slots: 2}, {model: pareto, lifetime: 9k, shape: 1.5},
  {model: exponential, lifetime: 9k}]}}
actions: [{do: sample, size: 512k, at: 0}, {do: spin, every: 2ms, at: 2ms, for: 1ms},
  {do: system-gc, every-allocated: 300k, at-allocated: 300k}]`
	want, err := mustRead(t, spelledOut).Workload("spelled out")
	require.NoError(t, err)
	requireRoundTrip(t, mustRead(t, unset), want)
}

func TestABlankThreadNameStaysBlank(t *testing.T) {
	p := mustRead(t, "version: 1\nthreads: {name: '', count: 2, phases: {duration: 1ms}}\nactions: {do: system-gc}")
	var caller string
	machine{subscribe: func(h *hooks.Hooks) {
		h.SystemGCStart.Subscribe(func(e *hooks.SystemGCStart) { caller = e.Thread })
	}}.run(t, writeFile(t, "w.yaml", written(t, p)))
	assert.Equal(t, "-1", caller)
}

func smallPlan() *workloads.Plan {
	items := []workloads.Item{{}, {Type: "Soft", Slots: new(1), Lifetime: 4096}}
	return &workloads.Plan{
		Options: []string{" -Xloa"},
		Seed:    new(uint64(3)),
		Threads: []workloads.ThreadGroup{{Phases: []workloads.Phase{{Allocate: 1 << 16, Objects: items}}}},
		Actions: []workloads.Action{{Do: "system-gc"}},
	}
}

func TestAPlanAndItsWorkloadShareNothing(t *testing.T) {
	p := smallPlan()
	w, err := p.Workload("small")
	require.NoError(t, err)
	assert.Contains(t, written(t, p), "{type: soft, slots: 1, lifetime: 4k}")
	assert.Equal(t, smallPlan(), p)
	assert.Equal(t, "small", w.Name)
	assert.Empty(t, w.Inputs)

	p.Options[0] = "-Xnoloa"
	*p.Seed = 4
	p.Threads[0].Phases[0].Objects[1].Size = 512
	want, err := smallPlan().Workload("small")
	require.NoError(t, err)
	assert.Equal(t, fingerprint(t, want), fingerprint(t, w))
}

func TestBadPlansNameThePlace(t *testing.T) {
	type plan = workloads.Plan
	const place = "threads[0].phases[0].objects[1]: "
	item := func(it workloads.Item) func(*plan) {
		return func(p *plan) { p.Threads[0].Phases[0].Objects[1] = it }
	}
	for want, spoil := range map[string]func(*plan){
		place + "size: 8 is outside the range 16 to 1g":   item(workloads.Item{Size: 8}),
		place + "max-size: 32 is outside the range 64 to": item(workloads.Item{MaxSize: 32}),
		place + `weight: "NaN" is not a number`:           item(workloads.Item{Weight: math.NaN()}),
		place + `type: unknown value "sof"; did you mean`: item(workloads.Item{Type: "sof"}),
		place + "classes: applies only to type class-":    item(workloads.Item{Classes: 2}),
		place + "lifetime: applies only to items that":    item(workloads.Item{Model: "forever", Lifetime: 1}),
		place + "cluster: objects need slots":             item(workloads.Item{Slots: new(0), Cluster: 2}),

		"threads: missing":                        func(p *plan) { *p = plan{} },
		"threads: applies only to a file without": func(p *plan) { p.Builtin = "demo" },
		`unknown workload "gcbenc"; did you mean`: func(p *plan) { *p = plan{Builtin: "gcbenc"} },
		`description: "\xff" is not UTF-8`:        func(p *plan) { p.Description = "\xff" },
		"threads[0]: count: -1 is outside":        func(p *plan) { p.Threads[0].Count = -1 },
		`threads[0]: start: "-1s" is not a time`:  func(p *plan) { p.Threads[0].Start = -time.Second },
		"threads[0].phases[0]: allocate: missing": func(p *plan) { p.Threads[0].Phases[0].Allocate = 0 },
		"actions[0]: do: missing":                 func(p *plan) { p.Actions[0].Do = "" },
		"actions[0]: size: missing":               func(p *plan) { p.Actions[0].Do = "softmx" },
	} {
		p := smallPlan()
		spoil(p)
		var input *workloads.InputError
		_, err := p.Workload("app")
		assert.ErrorAs(t, err, &input, want)
		assert.ErrorContains(t, err, "app: "+want)

		var text bytes.Buffer
		err = p.Write(&text)
		assert.ErrorAs(t, err, &input, want)
		assert.ErrorContains(t, err, want)
		assert.Zero(t, text.Len())
	}
}

func TestAPlanTooLargeToReadIsNotWritten(t *testing.T) {
	p := smallPlan()
	p.Actions = slices.Repeat(p.Actions, 40_000)
	assert.ErrorContains(t, p.Write(io.Discard), "more than 100000 values")
}

func TestAFailedReadOrWriteIsNoInputError(t *testing.T) {
	broken := errors.New("broken")
	_, readErr := workloads.Read(iotest.ErrReader(broken), "app.yaml")
	from, to := io.Pipe()
	require.NoError(t, from.CloseWithError(broken))
	for _, err := range []error{readErr, smallPlan().Write(to)} {
		assert.Equal(t, broken, err)
	}

	_, err := workloads.Read(strings.NewReader("version: 1\ncpus: many"), "app.yaml")
	assert.EqualError(t, err, `app.yaml: line 2: cpus: "many" is not a whole number`)
}
