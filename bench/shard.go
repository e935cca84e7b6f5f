package bench

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Shard is part Index, from 1, of Count parts of a sweep. The zero value is the whole sweep.
type Shard struct{ Index, Count int }

// String is the form that [ParseShard] reads.
func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// shardOf deals the runs out in turn, so that each shard gets its share of the slow ones.
func shardOf(run, count int) Shard { return Shard{(run-1)%count + 1, count} }

func (s Shard) holds(run int) bool { return s.Count == 0 || shardOf(run, s.Count) == s }

func (s Shard) valid() bool { return s.Index >= 1 && s.Index <= s.Count && s.Count <= mostRuns }

// ParseShard reads I/N, or "auto" for the task of a Slurm array or of a Kubernetes indexed job,
// whose variables it asks getenv for. "auto/N" gives the number of shards as well.
func ParseShard(text string, getenv func(string) string) (s Shard, err error) {
	index, count, hasCount := strings.Cut(strings.ToLower(strings.TrimSpace(text)), "/")
	var indexErr, countErr error
	if hasCount {
		s.Count, countErr = strconv.Atoi(count)
	}
	if index != "auto" {
		s.Index, indexErr = strconv.Atoi(index)
	} else if countErr == nil {
		found, err := scheduled(getenv, hasCount)
		if err != nil {
			return s, err
		}
		s.Index = found.Index
		if !hasCount {
			s.Count = found.Count
		}
		text = fmt.Sprintf("%s, which comes to %v,", text, s)
	}
	if indexErr != nil || countErr != nil || !s.valid() {
		return s, fmt.Errorf("%.60s is not I/N with I from 1 to N", text)
	}
	return s, nil
}

func scheduled(getenv func(string) string, countKnown bool) (s Shard, err error) {
	number := func(name string) int {
		n, bad := strconv.Atoi(strings.TrimSpace(getenv(name)))
		if bad != nil && err == nil {
			err = fmt.Errorf("%s is %q, not a number; give the number of shards as auto/N, or both as I/N", name, getenv(name))
		}
		return n
	}
	switch {
	case getenv("SLURM_ARRAY_TASK_ID") != "" && countKnown:
		// The ids are then taken as they are, so that --array=2,5 runs those two shards again.
		s.Index = number("SLURM_ARRAY_TASK_ID")
	case getenv("SLURM_ARRAY_TASK_ID") != "":
		id := number("SLURM_ARRAY_TASK_ID")
		first, last := number("SLURM_ARRAY_TASK_MIN"), number("SLURM_ARRAY_TASK_MAX")
		s.Count = number("SLURM_ARRAY_TASK_COUNT")
		if err == nil && last-first+1 != s.Count {
			err = errors.New("the Slurm array has gaps: number its tasks from 1, and give the number of shards as auto/N")
		}
		s.Index = id - first + 1
	case getenv("JOB_COMPLETION_INDEX") != "":
		s.Index = number("JOB_COMPLETION_INDEX") + 1
		if !countKnown {
			s.Count = number("JOB_COMPLETIONS")
		}
	default:
		err = errors.New("auto needs SLURM_ARRAY_TASK_ID or JOB_COMPLETION_INDEX, and neither is set")
	}
	return s, err
}
