package verbose_test

import (
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/verbose"
)

var asXML = verbose.Options{Format: verbose.XML}

func TestTheFrameOfEachFormat(t *testing.T) {
	const declaration = "<?xml version=\"1.0\" ?>\n\n"
	assert.Equal(t,
		declaration+"<verbosegc xmlns=\"http://www.ibm.com/j9/verbosegc\" version=\"heapsim\">\n\n</verbosegc>\n\n",
		write(t, asXML))
	assert.Equal(t, "\n"+declaration+"<verbosegc version=\"a&lt;b\">\n\n</verbosegc>\n",
		write(t, verbose.Options{Format: verbose.Old, Version: "a<b", Stream: true}))
}

func TestDatesFollowVirtualTimeInTheGivenZone(t *testing.T) {
	vm := initialized("gencon")
	vm.ZoneOffset = 5*3600 + 1800
	late := hooks.Stamp{Time: 1234*ms + 999_999}
	events := []hooks.Event{vm, &hooks.ConcurrentKickoff{Stamp: late}}
	assert.Equal(t, []string{"2024-03-06T05:30:00.234"},
		attributesOf(t, write(t, asXML, events...))["concurrent-kickoff/timestamp"])
	assert.Equal(t, []string{"Mar 06 05:30:00 2024"}, attributesOf(t, write(t, asOld, events...))["con/timestamp"])
}

func TestOverlappingCyclesKeepTheirContexts(t *testing.T) {
	got := stanzas(t, asXML, "gencon",
		&hooks.GCCycleStart{Timestamp: 1 * ms, CycleType: hooks.CycleGlobal},
		&hooks.ConcurrentPhaseStart{Timestamp: 1 * ms,
			ConcurrentStats: hooks.ConcurrentStats{CycleType: hooks.CycleGlobal}},
		&hooks.GCCycleStart{Timestamp: 2 * ms, CycleType: hooks.CycleScavenge},
		&hooks.ScavengeStart{Timestamp: 2 * ms},
		&hooks.ScavengeEnd{Timestamp: 2*ms + 70*us + 999, CycleEnd: true,
			Stats: hooks.ScavengeStats{TenureAge: 1, TenureMask: 0xffe, TiltRatio: 50}},
		&hooks.GCPostCycleEnd{CycleType: hooks.CycleScavenge},
		&hooks.ConcurrentPhaseEnd{Timestamp: 4 * ms, ConcurrentStats: hooks.ConcurrentStats{
			CycleType: hooks.CycleGlobal, BytesScanned: 64, Termination: hooks.TerminationByGC,
		}},
		&hooks.GCPostCycleEnd{CycleType: hooks.CycleGlobal, FixHeapForWalkReason: hooks.FixHeapClassUnloading,
			FixHeapForWalkTime: 12},
		&hooks.GCPostCycleEnd{CycleType: hooks.CycleGlobal},
	)
	assert.Equal(t, `
<cycle-start id="2" type="global" contextid="0" timestamp="@" intervalms="1.000" />
<concurrent-start id="3" type="global mark" contextid="2" timestamp="@">
</concurrent-start>
<cycle-start id="4" type="scavenge" contextid="0" timestamp="@" intervalms="2.000" />
<gc-op id="5" type="scavenge" timems="0.070" contextid="4" timestamp="@">
  <scavenger-info tenureage="1" tenuremask=" ffe" tiltratio="50" />
</gc-op>
<cycle-end id="6" type="scavenge" contextid="4" timestamp="@" />
<concurrent-end id="7" type="global mark" contextid="2" timestamp="@" terminationReason="termination requested by GC">
<gc-op id="8" type="trace" timems="3.000" contextid="2" timestamp="@">
  <trace bytesTraced="64" workStackOverflowCount="0" />
  <card-cleaning bytesTraced="0" cardsCleaned="0" />
</gc-op>
</concurrent-end>

<cycle-end id="9" type="global" contextid="2" timestamp="@" />
<heap-fixup timems="0.012" reason="class unloading"  timestamp="@" />
<cycle-end id="10" type="global" contextid="0" timestamp="@" />
`, got)
}

func TestWarningsOfSlowThreadsClockErrorsAndPreventedCompaction(t *testing.T) {
	got := stanzas(t, asXML, "optthruput",
		&hooks.ExclusiveAccessAcquire{
			Timestamp: 9 * ms, ExclusiveAccessTime: 51*ms + 500*us, HaltedThreads: 1,
			LastResponder: 2, LastResponderName: "io", WaitedForCritical: true,
		},
		&hooks.CompactStart{Timestamp: 9 * ms},
		&hooks.CompactEnd{Timestamp: 8 * ms,
			CompactStats: hooks.CompactStats{Reason: hooks.CompactAlways, Prevented: hooks.PreventedCriticalRegions}},
		&hooks.ExclusiveAccessRelease{Timestamp: 8 * ms},
	)
	assert.Equal(t, `
<warning details="slow exclusive request due to JNICritical" threadname="io" timems="51" />
<exclusive-start id="2" timestamp="@" intervalms="9.000">
  <response-info timems="51.500" idlems="0.000" threads="1" lastid="0000000000016100" lastname="io" />
</exclusive-start>
<warning details="clock error detected, following timing may be inaccurate" />
<gc-op id="3" type="compact" timems="0.000" contextid="0" timestamp="@">
  <compact-info reason="forced compaction" />
  <warning details="compaction prevented due to active JNI critical regions" />
</gc-op>
<warning details="clock error detected, following timing may be inaccurate" />
<exclusive-end id="4" timestamp="@" durationms="0.000" />

`, got)
}

func TestAGlobalCollectionTakesOverTheMarkPhasesContext(t *testing.T) {
	got := stanzas(t, asXML, "balanced",
		&hooks.GCCycleStart{CycleType: hooks.CycleGlobalMarkPhase},
		&hooks.GCCycleContinue{OldCycleType: hooks.CycleGlobalMarkPhase, NewCycleType: hooks.CycleGlobalCollect},
		&hooks.GCIncrementStart{CycleType: hooks.CycleGlobalCollect, Stats: hooks.HeapStats{
			CommonData: flatHeap(255), EdenTotalBytes: 100, CardLists: hooks.CardListStats{FreeBytes: 2, TotalBytes: 3},
		}},
		&hooks.MarkStart{Timestamp: 1 * ms},
		&hooks.MarkEnd{Timestamp: 3 * ms},
		&hooks.VLHGCGlobalGCMarkEnd{MarkStats: hooks.MarkStats{ObjectsMarked: 5, References: hooks.ReferenceStats{
			Soft:                 hooks.ReferenceCounts{Candidates: 3, Cleared: 2, Enqueued: 1},
			Phantom:              hooks.ReferenceCounts{Candidates: 4},
			DynamicSoftThreshold: 9, MaxSoftThreshold: 32,
		}}},
	)
	assert.Equal(t, `
<cycle-start id="2" type="global mark phase" contextid="0" timestamp="@" intervalms="0.000" />
<cycle-continue id="3" oldtype="global mark phase" newtype="global garbage collect" contextid="2" timestamp="@" />
<gc-start id="4" type="global garbage collect" contextid="2" timestamp="@">
  <mem-info id="5" free="255" total="1000" percent="25">
    <mem type="eden" free="0" total="100" percent="0" />
    <remembered-set count="0" freebytes="2" totalbytes="3" percent="66" regionsoverflowed="0" regionsstable="0" regionsrebuilding="0"/>
  </mem-info>
</gc-start>
<allocation-stats totalBytes="0" discardedBytes="0" >
  <allocated-bytes non-tlh="0" tlh="0" arrayletleaf="0"/>
</allocation-stats>
<gc-op id="6" type="global mark" timems="2.000" contextid="2" timestamp="@">
  <trace-info objectcount="5" scancount="0" scanbytes="0" />
  <references type="soft" candidates="3" cleared="2" enqueued="1" dynamicThreshold="9" maxThreshold="32" />
  <references type="phantom" candidates="4" cleared="0" enqueued="0" />
</gc-op>
`, got)
}

// quantum wraps some events in a metronome quantum.
func quantum(start, length int64, stats hooks.QuantumStats, inside ...hooks.Event) []hooks.Event {
	stats.ThreadPriority = 11
	events := []hooks.Event{&hooks.MetronomeIncrementStart{Timestamp: start, ExclusiveAccessTime: 20}}
	return append(append(events, inside...), &hooks.MetronomeIncrementEnd{Timestamp: start + length, Stats: stats})
}

// metronomeCycle marks in two quanta, sweeps in a third, and is finished synchronously.
func metronomeCycle() []hooks.Event {
	cleared := hooks.ReferenceStats{Soft: hooks.ReferenceCounts{Cleared: 2}, DynamicSoftThreshold: 7, MaxSoftThreshold: 32}
	events := []hooks.Event{&hooks.MetronomeTriggerStart{Timestamp: 5 * ms},
		&hooks.GCCycleStart{Timestamp: 10 * ms, CycleType: hooks.CycleGlobal}}
	events = append(events, quantum(10*ms, 2*ms, hooks.QuantumStats{HeapFree: 300}, &hooks.MarkStart{})...)
	events = append(events, quantum(16*ms, 3*ms, hooks.QuantumStats{HeapFree: 100, References: cleared},
		&hooks.MarkEnd{}, &hooks.SweepStart{})...)
	events = append(events, quantum(22*ms, 1*ms, hooks.QuantumStats{HeapFree: 50})...)
	events = append(events, &hooks.MetronomeSynchronousGCStart{Timestamp: 24 * ms, Reason: hooks.MetronomeOutOfMemory,
		ReasonParameter: 64, HeapFree: 8})
	events = append(events, quantum(24*ms, 9*ms, hooks.QuantumStats{HeapFree: 900},
		&hooks.SweepEnd{}, &hooks.GCCycleEnd{},
		&hooks.MetronomeSynchronousGCEnd{Timestamp: 33 * ms, HeapFree: 900, ThreadPriority: 11})...)
	return append(events,
		&hooks.GCPostCycleEnd{Timestamp: 33 * ms, CycleType: hooks.CycleGlobal, CommonData: flatHeap(900)},
		&hooks.MetronomeTriggerEnd{Timestamp: 34 * ms})
}

func TestHeartbeatsSumTheQuantaOfAPhase(t *testing.T) {
	assert.Equal(t, `
<trigger-start id="2" timestamp="@" />
<cycle-start id="3" type="global" contextid="0" timestamp="@" intervalms="10.000" />
<gc-op id="4" type="heartbeat" contextid="3" timestamp="@">
  <quanta quantumCount="2" quantumType="mark" minTimeMs="2.000" meanTimeMs="2.500" maxTimeMs="3.000" maxTimestampMs="6.000" />
  <exclusiveaccess-info minTimeMs="0.020" meanTimeMs="0.020" maxTimeMs="0.020" />
  <references type="soft" cleared="2" dynamicThreshold="7" maxThreshold="32" />
  <free-mem type="heap" minBytes="100" meanBytes="200" maxBytes="300" />
  <thread-priority maxPriority="11" minPriority="11" />
</gc-op>
<gc-op id="5" type="heartbeat" contextid="3" timestamp="@">
  <quanta quantumCount="1" quantumType="sweep" minTimeMs="1.000" meanTimeMs="1.000" maxTimeMs="1.000" maxTimestampMs="0.000" />
  <exclusiveaccess-info minTimeMs="0.020" meanTimeMs="0.020" maxTimeMs="0.020" />
  <references type="soft" cleared="2" dynamicThreshold="7" maxThreshold="32" />
  <free-mem type="heap" minBytes="50" meanBytes="50" maxBytes="50" />
  <thread-priority maxPriority="11" minPriority="11" />
</gc-op>
<gc-op id="6" type="syncgc" timems="9.000" contextid="3" timestamp="@">
  <syncgc-info reason="out of memory" totalBytesRequested="64" exclusiveaccessTimeMs="0.020" threadPriority="11" />
  <free-mem-delta type="heap" bytesBefore="8" bytesAfter="900" />
</gc-op>
<cycle-end id="7" type="global" contextid="3" timestamp="@" />
<trigger-end id="8" timestamp="@" />

`, stanzas(t, asXML, "metronome", metronomeCycle()...))
}

func TestEachLaterQuantumOfACycleAddsItsClearedReferencesAgain(t *testing.T) {
	cleared := hooks.QuantumStats{References: hooks.ReferenceStats{Weak: hooks.ReferenceCounts{Cleared: 364}}}
	var nothing hooks.QuantumStats
	start, end := []hooks.Event{&hooks.GCCycleStart{}}, []hooks.Event{&hooks.GCPostCycleEnd{}}
	got := attributesOf(t, stanzas(t, asXML, "metronome", slices.Concat(
		start, quantum(0, ms, cleared, &hooks.MarkStart{}, &hooks.SweepStart{}),
		quantum(0, ms, nothing), quantum(0, ms, nothing), quantum(0, ms, nothing, &hooks.SweepEnd{}),
		quantum(0, ms, nothing), end,
		start, quantum(0, ms, nothing, &hooks.MarkStart{}), end,
	)...))
	assert.Equal(t, []string{"mark", "sweep", "postcollect", "mark"}, got["quanta/quantumType"])
	assert.Equal(t, []string{"364", "1092", "364"}, got["references/cleared"])
}

func TestTheCycleTimeLimitsAHeartbeat(t *testing.T) {
	keys := map[verbose.Format]string{verbose.XML: "quanta/quantumCount", verbose.Old: "summary/quantumcount"}
	for format, key := range keys {
		log := stanzas(t, verbose.Options{Format: format, CycleTime: 2 * time.Millisecond}, "metronome",
			metronomeCycle()...)
		assert.Equal(t, []string{"1", "1", "1"}, attributesOf(t, log)[key], format)
	}
}

func TestALogNamedHookSpeaksInsideEachEvent(t *testing.T) {
	h := hooks.New()
	var said []string
	h.VerboseGCOutput.Subscribe(func(e *hooks.VerboseGCOutput) { said = append(said, strings.Fields(e.Text)[0]) })
	log := verbose.AttachHook(h, asXML)
	h.SubscribeIDs(func(hooks.Event) { said = append(said, "next listener") }, hooks.IDExclusiveAccessAcquire)
	h.Dispatch(&hooks.ExclusiveAccessAcquire{})
	h.Dispatch(&hooks.ExclusiveAccessRelease{})
	assert.NoError(t, log.Close())
	assert.Equal(t, []string{"<exclusive-start", "next listener", "<exclusive-end"}, said)
}

func scavengePause() []hooks.Event {
	heap := hooks.HeapStats{SurvivorTotalBytes: 1 << 20, CommonData: hooks.CommonData{
		NurseryTotalBytes: 2 << 20, TenureFreeBytes: 5 << 20, TenureTotalBytes: 6 << 20, LOAEnabled: true,
	}}
	after := heap
	after.CommonData.NurseryFreeBytes = 768 << 10
	start, end := hooks.Stamp{Time: 12 * ms}, hooks.Stamp{Time: 12*ms + 412*us}
	return []hooks.Event{
		&hooks.ExclusiveAccessAcquire{Stamp: start, LastResponder: 1, LastResponderName: "main"},
		&hooks.AllocationFailureStart{RequestedBytes: 4000, SubSpaceType: hooks.SubSpaceNew},
		&hooks.GCCycleStart{CycleType: hooks.CycleScavenge},
		&hooks.LocalGCStart{},
		&hooks.GCIncrementStart{CycleType: hooks.CycleScavenge, Stats: heap},
		&hooks.ScavengeStart{},
		&hooks.ScavengeEnd{CycleEnd: true,
			Stats: hooks.ScavengeStats{Flipped: hooks.CopyCounts{Objects: 9000, Bytes: 256 << 10}}},
		&hooks.HeapResize{ResizeType: hooks.ResizeExpand, SubSpaceType: hooks.SubSpaceNew, Amount: 128 << 10},
		&hooks.GCIncrementEnd{CycleType: hooks.CycleScavenge, Stats: after},
		&hooks.LocalGCEnd{},
		&hooks.GCPostCycleEnd{CycleType: hooks.CycleScavenge},
		&hooks.FailedAllocationCompleted{Succeeded: true},
		&hooks.AllocationFailureEnd{},
		&hooks.ExclusiveAccessRelease{Stamp: end},
	}
}

// repeater returns a function that logs one scavenge, and throws the text away.
func repeater(format verbose.Format) func() {
	h := hooks.New()
	verbose.Attach(h, io.Discard, verbose.Options{Format: format})
	h.Dispatch(initialized("gencon"))
	events := scavengePause()
	return func() {
		for _, e := range events {
			h.Dispatch(e)
		}
	}
}

func TestTheCurrentFormatAllocatesNothingForAPause(t *testing.T) {
	assert.Zero(t, testing.AllocsPerRun(10, repeater(verbose.XML)))
}

func BenchmarkScavengePause(b *testing.B) {
	for _, format := range []verbose.Format{verbose.Text, verbose.XML, verbose.Old} {
		b.Run(format.String(), func(b *testing.B) {
			pause := repeater(format)
			b.ReportAllocs()
			for b.Loop() {
				pause()
			}
		})
	}
}
