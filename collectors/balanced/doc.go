// Package balanced is the region-based policy, -Xgcpolicy:balanced. Its pauses depend on the part
// of the heap that it chooses to collect, and not on the size of the heap.
//
// The heap is cut into equal regions, each with an age. The cycle is:
//
//  1. The program allocates in eden regions, and pays for each from a budget. A store into an older
//     object dirties that object's card.
//  2. When the budget is spent, the thread stops the world at a taxation point.
//  3. Most points run a partial collection. It chooses a collection set (the young regions, and old
//     ones that promise the most), turns their card lists into dirty cards, and copies what the roots
//     and the dirty cards reach into regions of the same age. Where there is no room to copy, it marks
//     in place, sweeps and compacts. Then every region ages by one.
//  4. Dead objects in regions that are never chosen stay, and keep others alive. So as free regions
//     run low, a global mark phase marks the whole heap, at taxation points between the partial
//     collections and on a background thread.
//  5. The next partial collection sweeps every region. The emptiest become targets, which later ones
//     collect a few at a time.
//  6. If no region can be had after all, a global collection marks, sweeps and compacts everything.
//
// The invariant: every reference from an old object into another region lies on a card that is
// dirty or on that region's card list, unless the list says that it is not accurate. A region whose
// list is not accurate is never collected in part. During a global mark phase, every reference from
// a scanned object to an unmarked one also lies on a card that the phase has yet to clean.
//
// The files, by step:
//
//   - The heap: region.go, regiontable.go, arrays.go, cards.go and cardlists.go.
//   - Steps 1 and 2: allocate.go and taxation.go.
//   - Step 3: partial.go plans with selection.go and method.go, traces with copyforward.go and
//     survivors.go, sweeps and compacts with reclaim.go, and ends with ageing.go.
//   - Step 4: kickoff.go times the phase, and globalmark.go, markincrement.go and concurrent.go run it.
//   - Both traces recover from a lack of work packets with overflow.go.
//   - Steps 5 and 6: defragment.go and global.go.
//   - Sizes: eden.go, with its rules in edenstep.go and edenmodel.go, and resize.go, with its rule in sizing.go.
//   - What the heuristics measure: history.go and survival.go.
//   - Setting up: policy.go reads options.go into settings.go, and collector.go joins the parts.
//   - Besides: events.go, cost.go, scale.go for scaled runs, shortage.go for a heap that is out of memory,
//     and brokenbarrier.go.
//
// The model follows runtime/gc_vlhgc of Eclipse OpenJ9, which calls a partial collection a PGC and
// the global mark phase the GMP. A comment that begins "Upstream:" names the source of a rule or a
// constant. docs/collectors/balanced.md lists where the model departs from that.
package balanced
