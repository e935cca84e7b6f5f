package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/tracegen"
)

// comparisons give the same commands to two builds of sim. They have no goals.
var comparisons = []check{
	{"trees", "binary-trees under each collector", compareTrees},
	{"replay", "replaying a trace", compareReplay},
	{"threads", "the mixed workload on many threads", compareThreads},
	{"recording", "a run that records its events", compareRecording},
}

func compareTrees(ctx context.Context, b *bench) error {
	for _, c := range heapsim.Collectors() {
		if err := b.compareBuilds(ctx, c.Name, b.trees(c.Name)); err != nil {
			return err
		}
	}
	return nil
}

func compareReplay(ctx context.Context, b *bench) error {
	trace, err := tracegen.File(ctx, b.shared, replayTrace...)
	if errors.Is(err, tracegen.ErrUnavailable) {
		b.skip("replay", err)
		return nil
	}
	if err != nil {
		return err
	}
	return b.compareBuilds(ctx, "replay", b.replay(trace))
}

func compareThreads(ctx context.Context, b *bench) error {
	return b.compareBuilds(ctx, "threads", b.simulation("-workload", "mixed:threads=256,total=1g"))
}

func compareRecording(ctx context.Context, b *bench) error {
	return b.compareBuilds(ctx, "recording", b.recorded(1024))
}

// compareBuilds runs a command of this build in turn with the same command of the other.
func (b *bench) compareBuilds(ctx context.Context, what string, ours command) error {
	theirs := ours
	theirs.path = b.otherSim
	took, err := b.least(ctx, ours, theirs)
	if err != nil {
		return err
	}
	ourSummary, ourErr := took[0].summary()
	theirSummary, theirErr := took[1].summary()
	if err := errors.Join(ourErr, theirErr); err != nil {
		return fmt.Errorf("a build did not print sim's summary: %w", err)
	}
	b.compareTime(what+", CPU time", took[0].cpu, took[1].cpu, noGoal)
	b.compareMemory(what+", peak memory", took[0].peak, took[1].peak, noGoal)
	if ourSummary != theirSummary {
		fmt.Fprintf(b.out, "  %s: the summaries differ, so the builds did not simulate the same run\n", what)
	}
	return nil
}
