// Package metronome is OpenJ9's real-time policy, after Bacon, Cheng and Rajan's Metronome. It
// marks and sweeps in short pauses, called quanta, that a clock schedules, and never moves an object.
//
// A cycle goes like this:
//
//  1. Allocation takes the bytes in use past the trigger, which switches the collector on. Nothing
//     pauses yet.
//  2. An alarm ticks. Once the application has run for a beat, and has had more than its share of
//     the latest window, the world stops for a quantum. All the steps below happen in quanta: when
//     one's time is up, the work stops where it is and the application runs again.
//  3. The snapshot barrier goes on, and the roots are marked, a thread at a time. A thread whose
//     stack has been scanned allocates objects that are marked already.
//  4. Marking traces until no work is left. Then references are cleared, finalizable objects are
//     queued, the barrier goes off, and dead classes are unloaded.
//  5. The regions are swept: arraylet leaves, large objects, then the size classes. Each can be
//     allocated from again as soon as it has been swept.
//  6. The trigger is set above what survived, dead classes may be freed, and the collector switches off.
//
// If memory runs out first, or the program asks for a collection, one synchronous quantum runs to
// the end of the cycle, however long that takes.
//
// The invariant is the snapshot's: whatever is reachable when step 3 begins, or is allocated by a
// scanned thread before step 5 begins, is marked by the end of step 4. The barrier keeps it by
// marking each reference that a store overwrites. Stacks have no barrier, so a thread that has not
// been scanned could move a reference from its stack to an object that has; until its scan it
// marks the stored reference too, which is the double barrier.
//
// The files, by step:
//
//   - The heap: regions.go and cells.go, and allocate.go and refill.go to allocate from it.
//   - Steps 1 and 6: trigger.go.
//   - Step 2: scheduler.go and quantum.go, which apply the rules of pacing.go to the times in tracker.go.
//   - Steps 3 to 5: cycle.go, with mark.go and barrier.go, and then sweep.go and holes.go.
//   - Setting up: policy.go reads the options into settings.go, and metronome.go joins the parts.
//   - Besides: cost.go, scale.go for scaled runs, and shortage.go for a heap that is out of memory.
//
// The model follows runtime/gc_realtime of Eclipse OpenJ9, and gc/base/segregated of OMR. A comment
// that begins "Upstream:" names the source of a rule or a constant. docs/collectors/metronome.md
// lists where the model departs from that.
package metronome

//go:generate go test -run KeepToTheBeat -update
