package heapsim_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/vm"
)

// Each run is made again with the change that its remedy names, and must then complete.
func TestRunningOutOfMemorySaysWhyAndTheRemedyWorks(t *testing.T) {
	const small = "-workload=demo:live=256k,total=3m"
	for _, c := range []struct{ line, cause, remedy, change string }{
		{"-collector=optthruput -workload=leak:live=2m,total=3m -Xmx1m", "live objects", "Raise -Xmx", "-Xmx4m"},
		{"-collector=optthruput -workload=leak:live=2m,total=3m -Xms1m -Xmx4m -Xsoftmx1m", "soft limit of 1.00 MiB", "Raise -Xsoftmx", "-Xsoftmx4m"},
		{"-collector=optthruput -workload=queue:length=200000,total=1m -Xms8m -Xmx1g -Xminf0.01", "large object area has", "-Xnoloa", "-Xnoloa"},
		{"-collector=optthruput -workload=lifetimes:size=3m,mean=0,total=3m -Xms1m -Xmx64m -Xmaxe64k -Xmine64k", "grow by only", "-Xmaxe", "-Xmaxe8m"},
		{"-collector=optthruput -workload=fragmenter:live=1m,total=8m,large-size=600k,large=0.01 -Xmx2m -Xnocompactgc", "compaction is off", "raise -Xmx", "-Xmx32m"},
		{"-workload=leak:live=3m,total=4m -Xms1m -Xmx16m -Xmox1m -Xmnx512k", "Tenure may not grow past 1.00 MiB", "-Xmox", "-Xmox8m"},
		{"-workload=lifetimes:size=5m,mean=0,total=5m -Xmx8m -Xmn6m", "the nursery takes 6.00 MiB", "Lower -Xmn", "-Xmn1m"},
		{"-workload=finalizer-backlog:live=64k,total=4m,finalizable=0.5,finalize=1ms -Xmx1m", "finalizer thread", "raise -Xmx", "-Xmx8m"},
		{"-collector=semispace -workload=leak:live=1500k,total=2m -Xmx2m", "empty, to copy", "Raise -Xmx", "-Xmx4m"},
		{"-collector=nogc -Xmx1m " + small, "never frees", "Raise -Xmx", "-Xmx4m"},
		{"-collector=balanced -Xmx1m " + small, "the whole heap is one region", "Raise -Xmx", "-Xmx4m"},
		{"-collector=metronome -Xmx1m -boot-heap " + small, "None of the 16 regions is free", "Raise -Xmx", "-Xmx2m"},
		{"-collector=metronome -workload=leak:live=4m -Xmx8m", "one size class", "moves objects", "-Xgcpolicy:optthruput"},
	} {
		failed := runLine(t, c.line)
		require.Equal(t, heapsim.OutOfMemory, failed.Outcome, c.line)
		s := failed.Shortage
		assert.Contains(t, s.Cause, c.cause, c.line)
		assert.Contains(t, s.Remedy, c.remedy, c.line)
		assert.Positive(t, s.RequestBytes, c.line)
		assert.Equal(t, failed.LiveBytes, s.LiveBytes, c.line)
		assert.Equal(t, failed.MaxHeapBytes,
			s.LiveBytes+s.FinalizerBytes+s.UnfreedBytes+s.ReserveBytes+s.FreeBytes+s.GapBytes+s.UncommittedBytes, c.line)
		assert.Equal(t, heapsim.Completed, runLine(t, c.line+" "+c.change).Outcome, "%s with %s", c.line, c.change)
	}
}

func TestClassesAreBlamedOnlyIfTheyHoldWhatWasNotFreed(t *testing.T) {
	churn := runLine(t, "-collector=optthruput -workload=class-churn:live=128k,total=8m,loaders=0.2 -Xmx1m -Xnoclassgc")
	assert.Contains(t, churn.Shortage.Cause, "Dead classes")

	oneClassAndManyCycles := heapsim.Config{Program: func(t *vm.Thread) error {
		t.DefineClass(t.NewClassLoader(), 0)
		for {
			ring := t.New(vm.Object(1, 1024))
			t.Store(ring, 0, ring)
		}
	}}
	leak := run(t, withLine(t, oneClassAndManyCycles, "-collector=refcount -Xmx1m -Xnoclassgc"))
	assert.Contains(t, leak.Shortage.Cause, "can no longer reach")
}

func TestAShortageTellsWhereTheHeapWent(t *testing.T) {
	s := runLine(t, "-collector=semispace -workload=lifetimes:model=forever,size=256k,total=4m -Xmx2m").Shortage
	assert.Equal(t, "An object of 256 KiB could not be made. The heap had 1.00 MiB live, 1.00 MiB kept empty to copy into. "+
		s.Cause+" "+s.Remedy, s.String())
}

func TestTheSummaryHasAShortageOnlyIfMemoryRanOut(t *testing.T) {
	for heap, want := range map[string]bool{"-Xmx1m": true, "-Xmx4m": false} {
		summary := runLine(t, "-collector=nogc -workload=cycles:total=2m "+heap).Summary
		text, err := json.Marshal(summary)
		require.NoError(t, err)
		assert.Equal(t, want, strings.Contains(string(text), `"outOfMemory":{"requestBytes":64,`), heap)
	}
}

func TestFreeMemoryInTheLOAEndsOnlyAListThatGrowsSlowly(t *testing.T) {
	const line = "-collector=optthruput -Xms8m -Xmx1g -Xminf0.01 -workload=leak:live=10m,total=10250k,rate="
	assert.Equal(t, heapsim.Completed, runLine(t, line+"0").Outcome)
	assert.Contains(t, runLine(t, line+"1m").Shortage.Cause, "large object area")
}
