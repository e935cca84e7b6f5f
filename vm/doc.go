// Package vm is the simulated virtual machine: virtual time, threads and their roots, the
// allocation path, exclusive access, and the language layer of classes, references, finalizers,
// interned strings and monitors.
//
// Most programs get a VM through package heapsim. To make one directly, pass [DefaultSettings] and a
// collector to [New], and call [VM.Run] for a [Result]. The rest of the API has four audiences.
//
// # Workload authors
//
// A workload is ordinary Go code that calls a [Thread]. It holds objects as a [Ref], which goes stale
// at the next safepoint. Misuse ends the run with a [UsageError].
//
//   - Objects: the [Layout] of [Thread.Layout], [Object] and [Array] make a [Shape]; [Thread.New],
//     [Thread.Load], [Thread.Store], [Thread.Slots], [Thread.Size].
//   - Roots: [Thread.Push], [Thread.Peek], [Thread.Pop]; [Thread.Hold], [Thread.Get], [Thread.Set],
//     [Thread.Drop]; the weak [Directory] of [Thread.NewDirectory].
//   - Time: [Thread.Now], [Thread.Compute], [Thread.Spin], [Thread.Sleep], [Thread.Idle], [Thread.Yield].
//   - Threads: [Thread.Spawn], [Thread.Join], [Thread.Park], [Thread.Unpark], [Thread.Follower],
//     [Thread.HandOver], [Thread.Name], [Thread.SetName], [Thread.ID].
//   - References and finalizers: [Thread.NewReference], [Thread.Referent], [Thread.PollReference],
//     [Thread.SetFinalizer], [Thread.RunFinalization], [Thread.PendingFinalizers].
//   - Classes: [Thread.NewClassLoader], [Thread.DefineClass], [Thread.DefineAnonymousClass],
//     [Thread.NewInstance], [Thread.StartCompilation].
//   - Weak tables: [Thread.Intern], [Thread.InflateMonitor].
//   - JNI: [Thread.EnterCritical], [Thread.ExitCritical].
//   - Requests: [Thread.SystemGC], [Thread.RequestGC], [Thread.SetSoftMx], [Thread.CheckpointRestore],
//     [Thread.WalkHeap], [Thread.CheckHeap].
//   - Sampling: [Thread.SetSamplingInterval], [Thread.Address], [Thread.At].
//   - Scaled runs: [Thread.Scale], [Thread.NewMany], [Thread.NewTenured].
//   - Limits: [Thread.MaxHeap], and [Thread.CountHostMemory] for a large table of the workload's own.
//
// # Collector authors
//
// A [Collector] describes itself with [Traits], answers each [Request] for memory, and works on the
// VM's Heap. A stop-the-world collector needs only these:
//
//   - Sizes: [VM.MaxHeap], [VM.SoftMx], [VM.TLHSettings], [VM.Layout].
//   - Events: [VM.AllocationCycle] around an attempt to make room, and [VM.GlobalCycle] or
//     [VM.YoungCycle] around a collection.
//   - Tracing: [VM.NewTrace], [Trace.Roots], [Trace.FirstSlot], and [Trace.Finish] with a [Tracer].
//     One that moves objects heeds [VM.Pinned]; one that sweeps calls [VM.Repack].
//   - Barriers: [VM.SetBarriers], [VM.Broken].
//   - Time: [VM.Work], [VM.ParallelWork] and [VM.SharedWork] charge [Costs]; [VM.Duration],
//     [VM.GCThreads], [VM.ActiveGCThreads], [VM.LimitGCThreads], [VM.CPUs], [VM.Now], [VM.Reach].
//   - Host memory: [VM.CountHostMemory].
//   - Reasons and faults: [Decide], [VM.Explain], [VM.Inspect], [VM.Fail].
//
// A concurrent or incremental one also uses these:
//
//   - Threads of its own: [VM.StartDaemon], [VM.StartUrgentDaemon], [VM.Block], [VM.Wake].
//   - Pauses of its own: [VM.AcquireExclusive] and [VM.ReleaseExclusive], or with no events
//     [VM.StopWorld] and [VM.ResumeWorld].
//   - Roots a part at a time: [VM.Threads], [Trace.ThreadRoots], [Trace.HeldRoots], [Trace.ClassRoots],
//     [Trace.FinalizerRoots].
//   - Allocating marked: [VM.SetColour], [Thread.SetColour].
//
// # Observers
//
// An [Observer] gets each [Decision] and [Inspection], each thread's slices, and the VM. From a listener it may call
// [VM.Areas], [VM.Cards], [VM.Live], [VM.Allocated], [VM.CPUTime], [VM.Current], [VM.Stopped] and
// [Thread.TLH], none of which changes the run. [Address] and [VM.AddressOf] give addresses as events
// show them. A listener of OOM_DUE_TO_SOFTMX may answer with [VM.SetSoftMx].
//
// # OpenJ9's plumbing
//
// The built-in collectors fire OpenJ9's events one by one, in its order. GlobalCycle, YoungCycle and
// AllocationCycle spare other collectors most of these:
//
//   - Collections: [VM.Collection], [VM.CountCycle], [VM.Escalate], [VM.StartIncrement],
//     [VM.EndIncrement], [VM.StartAllocationCycle], [VM.EndAllocationCycle], [VM.Verify].
//   - Payloads: [VM.StartData], [VM.EndData], [VM.Response], [VM.PendingFinalizers], [VM.Clock], [VM.As].
//   - Locality: [VM.ReachMany] for a scaled run, and [VM.Reached].
//   - Thread caches: [VM.FlushCaches], [VM.RestartCaches], [VM.HalveTLHSizes], [VM.Allocation],
//     [VM.ResetAllocation], [VM.ResetAllocationCounts].
//   - Class unloading: [VM.WantsUnloading], [VM.LockUnloading], [Trace.UnloadClasses],
//     [VM.ClassKickoffDue], [VM.UnloadsClasses].
//   - Roots: [VM.RunsJava], [VM.HasClasses], [VM.Loaders], [VM.ClassesOf], [VM.HasFinalizerRoots], and
//     [VM.Rename] after a back-out.
package vm
