package verbose

import "github.com/heapsim/heapsim/hooks"

// spread is the least, mean and greatest of some values.
type spread[T ~uint64] struct{ min, max, sum, count T }

func (s *spread[T]) add(value T) {
	if s.count == 0 || value < s.min {
		s.min = value
	}
	s.max = max(s.max, value)
	s.sum += value
	s.count++
}

func (s *spread[T]) mean() T { return s.sum / s.count }

// quanta sums up metronome's quanta for a heartbeat, in either format.
type quanta struct {
	first, longest    int64 // when the first and the longest quantum began
	length, exclusive spread[millis]
	free, priority    spread[uint64]
	work              hooks.QuantumStats
}

func (q *quanta) count() uint64 { return q.free.count }

// add counts a quantum that ended at that clock reading.
func (q *quanta) add(start *hooks.MetronomeIncrementStart, end int64, work *hooks.QuantumStats) {
	length := between(start.Timestamp, end).length
	if q.count() == 0 {
		q.first = start.Timestamp
	}
	if q.count() == 0 || length > q.length.max {
		q.longest = start.Timestamp
	}
	q.length.add(length)
	q.exclusive.add(millis(start.ExclusiveAccessTime))
	q.free.add(work.HeapFree)
	q.priority.add(work.ThreadPriority)

	sum := &q.work
	sum.ClassLoadersUnloaded += work.ClassLoadersUnloaded
	sum.ClassesUnloaded += work.ClassesUnloaded
	sum.AnonymousClassesUnloaded += work.AnonymousClassesUnloaded
	sum.WorkPacketOverflowCount += work.WorkPacketOverflowCount
	sum.ObjectOverflowCount += work.ObjectOverflowCount
	addCleared(&sum.References, &work.References)
}

// addCleared adds up the counts that a heartbeat prints, and keeps the latest thresholds.
func addCleared(sum, more *hooks.ReferenceStats) {
	sum.Soft.Cleared += more.Soft.Cleared
	sum.Weak.Cleared += more.Weak.Cleared
	sum.Phantom.Cleared += more.Phantom.Cleared
	sum.FinalizableEnqueued += more.FinalizableEnqueued
	if more.MaxSoftThreshold != 0 {
		sum.DynamicSoftThreshold = more.DynamicSoftThreshold
		sum.MaxSoftThreshold = more.MaxSoftThreshold
	}
}

// synchronousWork puts the work of a synchronous collection in a quantum's terms.
func synchronousWork(start *hooks.MetronomeSynchronousGCStart, end *hooks.MetronomeSynchronousGCEnd) hooks.QuantumStats {
	return hooks.QuantumStats{
		ClassLoadersUnloaded:     end.ClassLoadersUnloaded - start.ClassLoadersUnloaded,
		ClassesUnloaded:          end.ClassesUnloaded - start.ClassesUnloaded,
		AnonymousClassesUnloaded: end.AnonymousClassesUnloaded - start.AnonymousClassesUnloaded,
		WorkPacketOverflowCount:  end.WorkPacketOverflowCount,
		ObjectOverflowCount:      end.ObjectOverflowCount,
		References: hooks.ReferenceStats{
			Soft:                 hooks.ReferenceCounts{Cleared: end.SoftReferenceClearCount},
			Weak:                 hooks.ReferenceCounts{Cleared: end.WeakReferenceClearCount},
			Phantom:              hooks.ReferenceCounts{Cleared: end.PhantomReferenceClearCount},
			FinalizableEnqueued:  end.FinalizableCount,
			DynamicSoftThreshold: end.DynamicSoftReferenceThreshold,
			MaxSoftThreshold:     end.SoftReferenceThreshold,
		},
	}
}
