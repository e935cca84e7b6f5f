package scavenge

import "github.com/heapsim/heapsim/heap"

// Each real thread copies into caches of its own. Here all GC threads share one set, and during a
// concurrent scavenge all of the program's threads share another. A set is called a lane. Only the
// queue of closed caches is common to both.

// reportingStep is the bytes that a thread flips before it adds them to the count that others see
// (INCREMENTAL_STATS_COPY_BYTES_THRESHOLD). It does that as it closes a cache.
const reportingStep = 64 << 10

// A spout is a lane's open end in one destination.
type spout struct {
	cache     *cache       // being copied into, or nil
	buffer    *heap.Buffer // makes the copies in that cache
	remainder grant        // the unused end of an earlier cache
}

// lane is the caches of the threads that are not copying at the moment.
type lane struct {
	survivor, tenure      spout
	interrupted, cutShort *cache
	unreported            uint64
}

// holdsCaches reports whether the lane may have copies that no other thread can scan.
func (l *lane) holdsCaches() bool {
	return l.survivor.cache != nil || l.tenure.cache != nil || l.interrupted != nil || l.cutShort != nil
}

// switchLane goes from the GC threads' lane to the program's, or back. Switch back before any other
// thread can run.
func (cp *copier) switchLane() {
	l, q := &cp.parked, &cp.unscanned
	l.survivor, cp.survivor.spout = cp.survivor.spout, l.survivor
	l.tenure, cp.tenure.spout = cp.tenure.spout, l.tenure
	l.interrupted, q.interrupted = q.interrupted, l.interrupted
	l.cutShort, q.cutShort = q.cutShort, l.cutShort
	l.unreported, cp.unreported = cp.unreported, l.unreported
}

// flushProgram queues the program's caches for the GC threads.
//
// Upstream: MM_ScavengerDelegate::signalThreadsToFlushCaches.
func (cp *copier) flushProgram() {
	cp.switchLane()
	cp.queueCaches()
	cp.switchLane()
}

// releaseProgram also gives up the program's remainders, as a pause begins.
//
// Upstream: MM_Scavenger::threadReleaseCaches.
func (cp *copier) releaseProgram() {
	cp.switchLane()
	cp.releaseCaches()
	cp.tenure.copied.DiscardedBytes += cp.tenure.remainder.Size()
	cp.tenure.remainder = grant{}
	cp.switchLane()
}

// report counts the bytes of a survivor cache that has been closed.
func (cp *copier) report(flipped uint64) {
	cp.unreported += flipped
	if cp.unreported > reportingStep {
		cp.reported += cp.unreported
		cp.unreported = 0
	}
}

// restartReports forgets the bytes flipped so far.
func (cp *copier) restartReports() {
	cp.reported = 0
	cp.unreported = 0
	cp.parked.unreported = 0
}
