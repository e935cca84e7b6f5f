package verbose_test

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/lifecycle"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/verbose"
)

// readRun is a run with all that replaying it gave.
type readRun struct {
	*verbose.Run
	events     []hooks.Event
	heartbeats []verbose.Heartbeat
	stats      *stats.Stats
	text       strings.Builder
}

// tryReading takes the texts for files named 1, 2 and so on.
func tryReading(texts ...string) ([]*readRun, error) {
	var inputs []verbose.Input
	for i, text := range texts {
		inputs = append(inputs, verbose.Input{Name: fmt.Sprint(i + 1), Reader: strings.NewReader(text)})
	}
	reader, err := verbose.NewReader(inputs...)
	var runs []*readRun
	for err == nil {
		run := &readRun{}
		if run.Run, err = reader.Next(); err != nil {
			break
		}
		h := hooks.New()
		run.stats = stats.New(h, stats.Options{})
		h.SubscribeAll(func(e hooks.Event) {
			run.events = append(run.events, e)
			run.text.WriteString(run.Stanza())
		})
		run.OnHeartbeat = func(b verbose.Heartbeat) { run.heartbeats = append(run.heartbeats, b) }
		err = run.Replay(h)
		runs = append(runs, run)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return runs, err
}

func readOne(t *testing.T, texts ...string) *readRun {
	t.Helper()
	runs, err := tryReading(texts...)
	require.NoError(t, err)
	require.Len(t, runs, 1)
	return runs[0]
}

func (r *readRun) remarks() (all []string) {
	for _, remark := range r.Remarks {
		all = append(all, remark.String())
	}
	return all
}

// pauses counts metronome's quanta too.
func (r *readRun) pauses() (count uint64, total time.Duration) {
	count, total = r.stats.PauseCount, r.stats.Paused
	for _, b := range r.heartbeats {
		count += b.Quanta
		total += b.Total()
	}
	return count, total
}

// order is the validator's verdict, given what the run says of its hooks.
func (r *readRun) order() error {
	omitted := []hooks.ID{}
	listed := map[hooks.ID]bool{}
	for _, id := range r.Hooks {
		listed[id] = true
	}
	for id := range hooks.ID(hooks.Count) {
		if !listed[id] {
			omitted = append(omitted, id)
		}
	}
	for _, id := range r.PartialHooks {
		listed[id] = true
	}
	v := lifecycle.New(lifecycle.Options{Omitted: omitted, Joined: r.Joined})
	for _, e := range r.events {
		if !listed[e.ID()] {
			return fmt.Errorf("the run does not list %v", e.ID())
		}
		_ = v.Add(e)
	}
	return v.Err()
}

// A told is the fields that an event knows, by their paths, with times cut to the log's microseconds.
type told struct {
	hook   hooks.ID
	fields map[string]string
}

func toldBy(e hooks.Event) told {
	all := told{e.ID(), map[string]string{}}
	var walk func(prefix string, fields []hooks.Field, v reflect.Value)
	walk = func(prefix string, fields []hooks.Field, v reflect.Value) {
		for _, f := range fields {
			value := v.FieldByName(f.GoName)
			switch {
			case f.Name == "timestamp" || !hooks.Knows(e, value.Addr().Interface()):
			case f.Fields != nil:
				walk(prefix+f.Name+".", f.Fields, value)
			default:
				all.fields[prefix+f.Name] = spell(value, f.Unit)
			}
		}
	}
	walk("", e.ID().Info().Fields, reflect.ValueOf(e).Elem())
	return all
}

func spell(v reflect.Value, unit string) string {
	switch {
	case v.Kind() == reflect.Bool && v.Bool():
		return "1"
	case v.Kind() == reflect.Bool:
		return "0"
	case unit == "ns":
		return fmt.Sprint(v.Int() / 1000 * 1000)
	case v.CanUint():
		return fmt.Sprint(v.Uint())
	}
	return fmt.Sprint(v.Interface())
}

// requireAmong requires the events to occur in order among those that fired. differ lists the fields in which two disagree.
func requireAmong[F any](t *testing.T, events []hooks.Event, fired []F, differ func(told, F) (sameHook bool, fields []string)) {
	t.Helper()
	for i, e := range events {
		mine := toldBy(e)
		var nearest []string
		found := false
		for !found && len(fired) > 0 {
			sameHook, fields := differ(mine, fired[0])
			fired = fired[1:]
			found = sameHook && fields == nil
			if nearest == nil {
				nearest = fields
			}
		}
		require.True(t, found, "event %d, %s, did not fire; the next of its hook differs in %v", i, e.ID().Info().Short, nearest)
	}
}

var (
	pauseLength  = regexp.MustCompile(`<exclusive-end [^>]*durationms="([\d.]+)"[^>]*>|type="syncgc" timems="([\d.]+)"|<duration timems="([\d.]+)"`)
	oldLength    = regexp.MustCompile(`<time totalms="([\d.]+)" />\s*\n</(?:af|sys|con|increment)>`)
	quantaLength = regexp.MustCompile(`(?s)quantum[cC]ount="(\d+)".*?mean(?:TimeMs|ms)="([\d.]+)"`)
)

// ownPauses counts and sums a log's pauses as a script would.
func ownPauses(t *testing.T, log string) (count uint64, total time.Duration) {
	add := func(times uint64, millis string) {
		length, err := time.ParseDuration(millis + "ms")
		require.NoError(t, err)
		count += times
		total += time.Duration(times) * length
	}
	for _, pattern := range []*regexp.Regexp{pauseLength, oldLength} {
		for _, match := range pattern.FindAllStringSubmatch(log, -1) {
			add(1, strings.Join(match[1:], ""))
		}
	}
	for _, match := range quantaLength.FindAllStringSubmatch(log, -1) {
		var quanta uint64
		_, err := fmt.Sscan(match[1], &quanta)
		require.NoError(t, err)
		add(quanta, match[2])
	}
	return count, total
}
