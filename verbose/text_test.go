package verbose_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/verbose"
)

func TestTextLeavesSurvivorSpaceOutOfWhatIsUsed(t *testing.T) {
	events := append([]hooks.Event{initialized("gencon")}, scavengePause()...)
	events = append(events, &hooks.ExclusiveAccessAcquire{Stamp: hooks.Stamp{Time: 2500 * ms}}, &hooks.WalkHeapStart{},
		&hooks.ExclusiveAccessRelease{Stamp: hooks.Stamp{Time: 2600 * ms}})
	assert.Equal(t, `
    #      time  kind             cause               before      after    heap       pause  notes
    1   0.0120s  scavenge         allocation failure    2.0M ->    1.2M    8.0M    0.412 ms  copied 256.0K; nursery +128.0K
    2   2.5000s  other            heap walk                - ->       -       -  100.000 ms
`, "\n"+write(t, verbose.Options{}, events...))
}

func TestTextNamesAPauseByItsHeaviestWork(t *testing.T) {
	got := write(t, verbose.Options{}, initialized("gencon"), &hooks.ExclusiveAccessAcquire{},
		&hooks.GCIncrementStart{CycleType: hooks.CycleGlobal}, &hooks.GCIncrementStart{CycleType: hooks.CycleScavenge},
		&hooks.ExclusiveAccessRelease{})
	assert.Regexp(t, `\n +1 .* global +safepoint `, got)
}

func TestTextHasALineForExclusiveAccessUnderAnyPolicy(t *testing.T) {
	got := write(t, verbose.Options{}, initialized("metronome"),
		&hooks.ExclusiveAccessAcquire{}, &hooks.WalkHeapStart{}, &hooks.ExclusiveAccessRelease{})
	assert.Regexp(t, `\n +1 .* other +heap walk `, got)
}

func TestTextGivesEachQuantumALine(t *testing.T) {
	got := write(t, verbose.Options{}, append([]hooks.Event{initialized("metronome")}, metronomeCycle()...)...)
	assert.Regexp(t, `^.*notes
 +1 .* quantum +schedule .* cycle starts; mark
 +2 .* quantum +schedule .* mark; sweep
 +3 .* quantum +schedule .* sweep
 +4 .* synchronous +out of memory .* sweep; cycle ends
$`, got)
}
