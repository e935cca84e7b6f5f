package main

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

const (
	// mostPerSeries keeps the fit quick. A run's pauses are much alike.
	mostPerSeries = 16
	// fullSeries is how many samples earn a series its full weight.
	fullSeries = 8
)

// series is the samples of one phase in one run. Each series has the same say, however long its run was.
type series struct {
	run       run
	phase     string
	equations []equation
}

// gather reads the real logs, runs their twins, and returns every series.
func gather(reference string, names []string) ([]series, error) {
	runs, err := listRuns(reference)
	if err != nil {
		return nil, err
	}
	byRun := make([][]series, len(runs))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, r := range runs {
		group.Go(func() error {
			log, err := readLog(r.path)
			if err != nil {
				return err
			}
			t, err := runTwin(r.twinArgs)
			if err != nil {
				return fmt.Errorf("the twin of %s: %w", r.name, err)
			}
			byRun[i] = seriesOf(r, samplesOf(log, t), names)
			return nil
		})
	}
	err = group.Wait()
	return slices.Concat(byRun...), err
}

func seriesOf(r run, samples []sample, names []string) []series {
	byPhase := map[string][]sample{}
	var phases []string
	for _, s := range samples {
		if !slices.Contains(phases, s.phase) {
			phases = append(phases, s.phase)
		}
		byPhase[s.phase] = append(byPhase[s.phase], s)
	}
	var found []series
	for _, phase := range phases {
		ofPhase := byPhase[phase]
		kept := min(len(ofPhase), mostPerSeries)
		weight := 1 / float64(max(kept, fullSeries))
		if strings.HasPrefix(phase, "metronome") {
			weight = 1 // its one sample is the mean of a whole run
		}
		s := series{run: r, phase: phase}
		for i := range kept {
			evenlySpread := ofPhase[(2*i+1)*len(ofPhase)/(2*kept)]
			s.equations = append(s.equations, newEquation(evenlySpread, r.program, weight, names))
		}
		found = append(found, s)
	}
	return found
}

func equationsOf(all []series) (equations []equation) {
	for _, s := range all {
		equations = append(equations, s.equations...)
	}
	return equations
}

// ratio is the series' simulated time over its real time.
func (s *series) ratio(m *model) float64 {
	var simulated, measured float64
	for i := range s.equations {
		simulated += m.predictMs(&s.equations[i])
		measured += s.equations[i].realMs
	}
	return simulated / measured
}
