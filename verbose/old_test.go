package verbose_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/verbose"
)

var asOld = verbose.Options{Format: verbose.Old}

// failure wraps some events in an allocation failure.
func failure(start, end int64, inside ...hooks.Event) []hooks.Event {
	return slices.Concat(
		[]hooks.Event{&hooks.AllocationFailureStart{
			Timestamp: start, RequestedBytes: 40, SubSpaceType: hooks.SubSpaceOld,
			GCStartData: hooks.StartData{CommonData: flatHeap(10), ExclusiveAccessTime: 100 * us},
		}},
		inside,
		[]hooks.Event{&hooks.AllocationFailureEnd{Timestamp: end, ExclusiveAccessTime: 100 * us,
			GCEndData: hooks.EndData{CommonData: flatHeap(500)}}},
	)
}

// global is a collection whose clock moves by tick at each event. A negative tick runs it backwards.
func global(start, tick int64, compact *hooks.CompactStats) []hooks.Event {
	events := []hooks.Event{
		&hooks.GlobalGCIncrementStart{Timestamp: start, GlobalGCCount: 1},
		&hooks.MarkStart{Timestamp: start + tick}, &hooks.MarkEnd{Timestamp: start + 3*tick},
		&hooks.ClassUnloadingStart{Timestamp: start + 3*tick},
		&hooks.ClassUnloadingEnd{
			Timestamp: start + 7*tick, ClassLoaderCount: 2, ClassesCount: 30, QuiesceTime: 1500,
			CleanUpClassLoadersStartTime: 11 * us, CleanUpClassLoaders: 22 * us, CleanUpClassLoadersEndTime: 33 * us,
		},
		&hooks.SweepStart{Timestamp: start + 7*tick}, &hooks.SweepEnd{Timestamp: start + 8*tick},
	}
	if compact != nil {
		events = append(events, &hooks.CompactStart{Timestamp: start + 8*tick},
			&hooks.CompactEnd{Timestamp: start + 11*tick, CompactStats: *compact})
	}
	return append(events, &hooks.GlobalGCIncrementEnd{Timestamp: start + 12*tick, CommonData: flatHeap(540)})
}

func TestEndsConsumeTheirStarts(t *testing.T) {
	compact := &hooks.CompactStats{MovedObjects: 3, MovedBytes: 96, Reason: hooks.CompactFragmented}
	assert.Equal(t, `
<af type="tenured" id="1" timestamp="Mar 05 23:59:59 2024" intervalms="5.000">
  <minimum requested_bytes="40" />
  <time exclusiveaccessms="0.100" meanexclusiveaccessms="0.000" threads="0" lastthreadtid="0x0000000000000000" lastthreadname="" />
  <tenured freebytes="10" totalbytes="1000" percent="1" />
  <gc type="global" id="1" totalid="0" intervalms="6.000">
    <classunloading classloaders="2" classes="30" timevmquiescems="1.500" timetakenms="4.000" />
    <compaction movecount="3" movebytes="96" reason="heap fragmented" />
    <timesms mark="2.000" sweep="1.000" compact="3.000" total="12.000" />
    <tenured freebytes="540" totalbytes="1000" percent="54" />
  </gc>
  <tenured freebytes="500" totalbytes="1000" percent="50" />
  <time totalms="15.100" />
</af>

`, stanzas(t, asOld, "optthruput", failure(5*ms, 20*ms, global(6*ms, ms, compact)...)...))
}

func TestClockErrorsAndPreventedCompactionWithExtensions(t *testing.T) {
	compact := &hooks.CompactStats{Reason: hooks.CompactAlways, Prevented: hooks.PreventedCriticalRegions}
	opts := verbose.Options{Format: verbose.Old, Extensions: true}
	assert.Equal(t, `
<af type="tenured" id="1" timestamp="Mar 05 23:59:59 2024" intervalms="50.000">
  <minimum requested_bytes="40" />
  <time exclusiveaccessms="0.100" meanexclusiveaccessms="0.000" threads="0" lastthreadtid="0x0000000000000000" lastthreadname="" />
  <rememberedset count="0" />
  <tenured freebytes="10" totalbytes="1000" percent="1" >
    <tlh alloccount="0" allocbytes="0" requestedbytes="0" />`+" "+`
    <nontlh alloccount="0" allocbytes="0" />
  </tenured>
  <gc type="global" id="1" totalid="0" intervalms="50.000">
    <warning details="clock error detected in classloadersunloaded timetakenms" />
    <classunloading classloaders="2" classes="30" timevmquiescems="1.500" setup="0.011" scan="0.022" post="0.033" totalms="0.000" />
    <warning details="compaction prevented due to active JNI critical regions" />
    <warning details="clock error detected in timems mark" />
    <warning details="clock error detected in timems sweep" />
    <warning details="clock error detected in timems total" />
    <warning details="clock error detected in timems compact" />
    <timesms mark="0.000" sweep="0.000" compact="0.000" total="0.000" />
    <tenured freebytes="540" totalbytes="1000" percent="54" />
  </gc>
  <tenured freebytes="500" totalbytes="1000" percent="50" >
  </tenured>
  <rememberedset count="0" />
  <warning details="clock error detected in time totalms" />
  <time totalms="0.000" />
</af>

`, stanzas(t, opts, "optthruput", failure(50*ms, 30*ms, global(50*ms, -ms, compact)...)...))
}

func TestASecondCollectionDoesNotBorrowTheFirstsCompaction(t *testing.T) {
	both := slices.Concat(global(0, ms, &hooks.CompactStats{}), global(20*ms, ms, nil))
	got := attributesOf(t, stanzas(t, asOld, "optthruput", failure(0, 40*ms, both...)...))
	assert.Equal(t, []string{"3.000", "0.000"}, got["timesms/compact"])
	assert.Equal(t, []string{"0.000", "8.000"}, got["gc/intervalms"])
}

func TestIntervalsRunFromTheLastEndAndWrap(t *testing.T) {
	events := slices.Concat(failure(1*ms, 3*ms), failure(10*ms, 12*ms), failure(11*ms, 13*ms))
	got := attributesOf(t, stanzas(t, asOld, "optthruput", events...))
	assert.Equal(t, []string{"1.000", "7.000", "18446744073708.551"}, got["af/intervalms"])
}

func TestLikeResizesMergeWithinOneCollection(t *testing.T) {
	grow := func(space hooks.SubSpace, amount, size uint64) hooks.Event {
		return &hooks.HeapResize{
			ResizeType: hooks.ResizeExpand, SubSpaceType: space, Amount: amount, NewHeapSize: size, TimeTaken: 7000,
			Reason: hooks.ExpandSatisfyCollector,
		}
	}
	got := stanzas(t, asOld, "gencon", failure(0, 0,
		grow(hooks.SubSpaceOld, 10, 110), grow(hooks.SubSpaceNew, 0, 50), grow(hooks.SubSpaceOld, 20, 130),
		&hooks.HeapResize{ResizeType: hooks.ResizeLOAExpand, Amount: 5},
		&hooks.LocalGCEnd{}, grow(hooks.SubSpaceOld, 5, 135),
	)...)
	assert.Contains(t, got, `
  <expansion type="tenured" amount="30" newsize="130" timetaken="0.014" reason="continue current collection" />
  <expansion type="nursery" result="failed" />
  <expansion type="tenured" amount="5" newsize="135" timetaken="0.007" reason="continue current collection" />
  <nursery `)
}

func TestAnEventWaitsForTheEndOfAChain(t *testing.T) {
	aborted := &hooks.ConcurrentAborted{Reason: hooks.AbortHeapWalk}
	assert.Equal(t, "\n", stanzas(t, asOld, "optavgpause", aborted, failure(0, 0)[0]), "an unfinished chain is lost")
	got := stanzas(t, asOld, "optavgpause", aborted, &hooks.ConcurrentKickoff{})
	assert.True(t,
		strings.HasPrefix(got, "\n<con event=\"aborted\" reason=\"prepare heap for walk\" />\n<con event=\"kickoff\""), got)
}

func TestAKickoffInsideAFailureLeavesItsTimeRight(t *testing.T) {
	got := stanzas(t, asOld, "optavgpause", failure(5*ms, 7*ms, &hooks.ConcurrentKickoff{})...)
	assert.Contains(t, got, "\n  <con event=\"kickoff\"")
	assert.Equal(t, []string{"2.100"}, attributesOf(t, got)["time/totalms"])
}

func TestTheOldFormatKeepsUpstreamsSlips(t *testing.T) {
	cleared := hooks.ReferenceStats{Weak: hooks.ReferenceCounts{Cleared: 1}, DynamicSoftThreshold: 2, MaxSoftThreshold: 32}
	collection := failure(0, 0,
		&hooks.ConcurrentAborted{Reason: hooks.AbortIdleGC},
		&hooks.LocalGCStart{LocalGCCount: 4}, &hooks.LocalGCEnd{TenureAge: 9},
		&hooks.GlobalGCIncrementStart{GlobalGCCount: 1, LocalGCCount: 4},
		&hooks.MarkStart{}, &hooks.MarkEnd{MarkStats: hooks.MarkStats{References: cleared}},
		&hooks.CompactEnd{CompactStats: hooks.CompactStats{MovedObjects: 3, Reason: hooks.CompactAlways}},
		&hooks.HeapResize{ResizeType: hooks.ResizeExpand, Amount: 1, TimeTaken: 999},
		&hooks.GlobalGCIncrementEnd{CommonData: flatHeap(500)},
	)
	got := attributesOf(t, stanzas(t, asOld, "gencon", collection...))
	assert.Equal(t, []string{"4", "5"}, got["gc/totalid"])
	assert.Equal(t, []string{"0"}, got["nursery/tenureage"])
	assert.Equal(t, []string{"16"}, got["refs_cleared/dynamicSoftReferenceThreshold"], "half of the heap is free afterwards")
	assert.Equal(t, []string{"0.000"}, got["expansion/timetaken"])
	assert.Equal(t, []string{"unknown"}, got["con/reason"])
	assert.Contains(t, stanzas(t, asOld, "balanced", collection...),
		`<compaction movecount="0" movebytes="0" reason="no compaction" />`)
}

func TestOldMetronome(t *testing.T) {
	assert.Equal(t, `
<gc type="trigger start" id="1" timestamp="Mar 05 23:59:59 2024" intervalms="5.000" />

<gc type="cycle start" id="1" timestamp="Mar 05 23:59:59 2024" intervalms="10.000" heapfreebytes="0" />

<gc type="heartbeat" id="1" timestamp="Mar 05 23:59:59 2024" intervalms="18.000">
  <summary quantumcount="3">
    <quantum minms="1.000" meanms="2.000" maxms="3.000" />
    <exclusiveaccess minms="0.020" meanms="0.020" maxms="0.020" />
    <heap minfree="0" meanfree="0" maxfree="0" />
    <gcthreadpriority max="11" min="11" />
  </summary>
</gc>

<gc type="synchgc" id="1" timestamp="Mar 05 23:59:59 2024" intervalms="1.000">
  <details reason="out of memory" requested_bytes="64" />
  <duration timems="9.000" />
  <heap freebytesbefore="8" />
  <heap freebytesafter="900" />
  <synchronousgcpriority value="11" />
</gc>

<gc type="cycle end" id="1" timestamp="Mar 05 23:59:59 2024" intervalms="23.000" heapfreebytes="900" />

<gc type="trigger end" id="1" timestamp="Mar 05 23:59:59 2024" intervalms="29.000" />

`, stanzas(t, asOld, "metronome", metronomeCycle()...))
}
