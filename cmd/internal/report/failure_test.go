package report

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/vm"
)

var lostCard = heapsim.Config{Scenario: "concurrent-mark", BreakBarrier: vm.CardBarrier}

func failingFrames(data *Data) []frame {
	return slices.DeleteFunc(slices.Clone(data.Map.Frames), func(f frame) bool { return !f.Fails })
}

func TestALostObjectIsShownWithItsHolder(t *testing.T) {
	fits, tooLarge := Effort{mostObjects: 1 << 20}, Effort{mostObjects: 100}
	for _, config := range []heapsim.Config{
		lostCard,
		{Workload: "demo:live=512k", Options: []string{"-Xmx2m"}, BreakBarrier: vm.RememberedSetBarrier},
		{Scenario: "metronome-quanta", BreakBarrier: vm.SnapshotBarrier},
		{Scenario: "partial-gc", BreakBarrier: vm.CardBarrier},
	} {
		for _, effort := range []Effort{fits, tooLarge} {
			data := reportWith(t, config, effort)
			require.NotNil(t, data.Failure, config.CommandLine())
			last := data.Pauses[len(data.Pauses)-1]
			assert.Equal(t, last.Number, data.Failure.Pause)
			assert.EqualValues(t, last.Number, data.Summary.Pauses)
			assert.NotEmpty(t, last.Detail.Events)
			assert.False(t, data.Summary.Tells("liveBytes"))
			require.Len(t, failingFrames(data), 1)
			assert.Equal(t, last.Number, failingFrames(data)[0].Pause)

			view := data.Closeups[len(data.Closeups)-1]
			require.Equal(t, last.Number, view.Pause)
			assert.Equal(t, effort == tooLarge, view.Loss.Nearby)
			require.NotEqual(t, noObject, view.Loss.Holder, data.Failure.Story)
			assert.Contains(t, data.Failure.Story[0], "of the object at "+vm.Address(view.now[view.Loss.Holder]).String())
			if effort == fits {
				assert.Contains(t, view.Targets[view.Loss.Holder], view.Loss.Lost, data.Failure.Story)
			}
		}
	}
}

func TestOutOfMemoryTellsTheWholeStory(t *testing.T) {
	config := heapsim.Config{Scenario: "gencon-out-of-memory"}
	data := reportWith(t, config, Quick)
	assert.Regexp(t, `asked for an object of \d.*, with \d.* live in a heap of at most \d`, data.Failure.Story[0])
	assert.Contains(t, data.Failure.Story[0], data.Summary.Shortage.Cause)
	assert.Equal(t, len(data.Pauses), data.Failure.Pause)
	assert.Equal(t, data.Summary.Shortage.LiveBytes, *failingFrames(data)[0].Live)
	assert.Equal(t, data.Failure, replayedReport(t, recordingOf(t, config)).Failure)
}

func TestARunThatIsNotWhatWasAskedForWarns(t *testing.T) {
	config := heapsim.Config{Workload: "demo", Options: []string{"-Xmx1m"}, StopAfter: time.Millisecond}
	data := reportWith(t, config, Quick)
	require.Len(t, data.Warnings, 2)
	assert.Contains(t, data.Warnings[0], "live")
	assert.Contains(t, data.Warnings[1], "the time limit stopped the program")

	run, checked := Failed(config, heapsim.Result{}, context.Canceled)
	assert.False(t, checked)
	assert.Contains(t, run.Warnings[0], "ended early")
}

func TestAQuickReportMapsNearlyEveryPause(t *testing.T) {
	data := reportWith(t, heapsim.Config{Workload: "gcbench", StopAfter: 100 * time.Millisecond}, Quick)
	assert.GreaterOrEqual(t, len(mappedPauses(data)), len(data.Pauses)*3/4)
}

// With no time to spare for routine pauses, the first back-out and compaction are still followed.
func TestTroublesAreFollowedObjectByObject(t *testing.T) {
	data := reportWith(t, heapsim.Config{Scenario: "scavenger-back-out"}, Effort{mostObjects: Quick.mostObjects})
	for _, sought := range []trouble{backOut, compaction} {
		first := data.Pauses[slices.IndexFunc(data.Pauses, func(p pause) bool { return slices.Contains(p.Troubles, sought) })]
		assert.True(t, mappedPauses(data)[first.Number], sought)
		assert.True(t, slices.ContainsFunc(data.Closeups, func(view *closeup) bool {
			return view.Pause == first.Number && slices.ContainsFunc(view.Chapters, func(c chapter) bool { return c.Name == string(sought) })
		}), sought)
	}
}
