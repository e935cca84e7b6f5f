package bench

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Sweep runs the shard's runs that the folder does not hold yet, and saves each as it ends.
// It returns all that the folder then holds, and writes that out: the table of runs always,
// and the summary and plots once no run is missing. If the same shard is running in the folder, it waits for that.
func (e *Experiment) Sweep(ctx context.Context, dir string, shard Shard) (*Results, error) {
	if shard != (Shard{}) && !shard.valid() {
		return nil, usagef("-shard: %v is not I/N with I from 1 to N", shard)
	}
	m, trials, err := e.plan(ctx, dir)
	if err != nil {
		return nil, err
	}
	f, lock, err := e.enter(ctx, dir, m, shard)
	if err != nil {
		return nil, err
	}
	defer lock.Unlock() //nolint:errcheck // the end of the process frees it too
	found := map[int]Row{}
	if err := f.load(found); err != nil {
		return nil, err
	}
	trials = slices.DeleteFunc(trials, func(t trial) bool { return !shard.holds(t.number) })
	share := len(trials)
	trials = slices.DeleteFunc(trials, func(t trial) bool {
		_, done := found[t.number]
		return done
	})
	if err := e.each(ctx, "runs", share-len(trials), len(trials), func(ctx context.Context, i int) error {
		row, err := trials[i].run(ctx, e.Options)
		if err != nil {
			return err
		}
		return f.save(row)
	}); err != nil {
		return nil, err
	}
	results, err := e.publish(ctx, f, found)
	if err == nil {
		results.Resumed = share - len(trials)
	}
	return results, err
}

// plan lists the runs. It only reads the folder, so that a mistake leaves nothing there.
func (e *Experiment) plan(ctx context.Context, dir string) (*manifest, []trial, error) {
	setups, err := e.setups()
	if err != nil {
		return nil, nil, err
	}
	m := &manifest{Format: formatName, Version: formatVersion}
	m.Design, err = e.design(inputsOf(setups))
	if err != nil {
		return nil, nil, err
	}
	f, err := openFor(dir, m)
	if err != nil {
		return nil, nil, err
	}
	if f.manifest != nil {
		m.MinHeaps = f.manifest.MinHeaps
	} else {
		m.MinHeaps, err = e.minima(ctx, setups)
		if err != nil {
			return nil, nil, err
		}
	}
	trials, err := e.trials(setups, m.MinHeaps)
	if err != nil {
		return nil, nil, err
	}
	m.Runs = len(trials)
	return m, trials, nil
}

func openFor(dir string, m *manifest) (*folder, error) {
	f, err := openFolder(dir)
	if err == nil {
		err = f.admits(m)
	}
	if err != nil {
		return nil, fmt.Errorf("-out: %w", err)
	}
	return f, nil
}

// publish writes out what the folder holds. It goes round again if another shard has added to
// that meanwhile, so that the last word is never an older one.
func (e *Experiment) publish(ctx context.Context, f *folder, found map[int]Row) (results *Results, err error) {
	for {
		if err := f.load(found); err != nil {
			return nil, err
		}
		if results != nil && len(results.Rows) == len(found) {
			return results, nil
		}
		results = &Results{Planned: f.manifest.Runs, MinHeaps: f.manifest.MinHeaps}
		for _, run := range slices.Sorted(maps.Keys(found)) {
			results.Rows = append(results.Rows, found[run])
		}
		files := results.files()
		if err := e.each(ctx, "files", 0, len(files), func(_ context.Context, i int) error {
			var data strings.Builder
			if err := files[i].write(&data); err != nil {
				return err
			}
			return f.write(files[i].name, []byte(data.String()))
		}); err != nil {
			return nil, err
		}
	}
}

// Merge joins the folders of a sweep's shards into out, which may be one of them.
// If runs are missing it writes nothing, and the error names their shards.
func Merge(ctx context.Context, out string, dirs ...string) (*Results, error) {
	var first *manifest
	var shards []Shard
	var faults []error
	found := map[int]Row{}
	for _, dir := range dirs {
		f, err := openFolder(dir)
		switch {
		case err != nil:
			return nil, err
		case f.manifest == nil:
			faults = append(faults, usagef("%s holds no sweep: it has no %s", dir, manifestName))
			continue
		case first == nil:
			first = f.manifest
		}
		if err := errors.Join(f.admits(first), f.load(found)); err != nil {
			return nil, err
		}
		shards = append(shards, f.shards()...)
	}
	if first != nil && len(found) < first.Runs {
		faults = append(faults, missing(first.Runs, found, shards))
	}
	if len(faults) > 0 {
		return nil, errors.Join(faults...)
	} else if first == nil {
		return nil, usagef("merge needs the shards' folders: sim merge -out DIR DIR…")
	}
	var e Experiment
	f, lock, err := e.enter(ctx, out, first, Shard{})
	if err != nil {
		return nil, err
	}
	defer lock.Unlock() //nolint:errcheck // the end of the process frees it too
	for _, run := range slices.Sorted(maps.Keys(found)) {
		if err := f.save(found[run]); err != nil {
			return nil, err
		}
	}
	return e.publish(ctx, f, found)
}

// missing names the shards that the runs not found belong to.
func missing(runs int, found map[int]Row, started []Shard) error {
	problem := fmt.Sprintf("%d of %d runs are missing", runs-len(found), runs)
	if len(started) == 0 {
		return usagef("%s: run the sweep again to finish it", problem)
	}
	count := started[0].Count
	lacks := map[int]bool{}
	for run := 1; run <= runs; run++ {
		if _, have := found[run]; !have {
			lacks[shardOf(run, count).Index] = true
		}
	}
	var names []string
	for _, index := range slices.Sorted(maps.Keys(lacks)) {
		name := "shard " + Shard{index, count}.String()
		if slices.Contains(started, Shard{index, count}) {
			name += " (unfinished)"
		}
		names = append(names, name)
	}
	return usagef("%s, from %s", problem, strings.Join(names, ", "))
}
