package vm

// DefaultCosts is the model fitted to the logs of real OpenJ9 VMs.
func DefaultCosts() Costs {
	c := OMRCosts()
	c.StoreCheck = 500 * Picosecond // a compare and a branch that is not taken
	c.LoadCheck = 400 * Picosecond
	c.QuantumFixed = 30 * Microsecond
	applyFit(&c)
	c.MetronomeCycleFixed = c.CollectionFixed + c.MarkFixed
	return c
}

// OMRCosts is the model fitted to the bare Eclipse OMR collector on one 2.4 GHz x86-64 core. It has
// no locality, contention or fast paths, and its pauses are several times shorter than a Java VM's.
func OMRCosts() Costs {
	const ps, ns, us = Picosecond, Nanosecond, Microsecond
	return Costs{
		AllocateObject: 25 * ns, AllocateByte: 32 * ps, AllocateSlow: 42 * ns,
		WriteBarrier: 3 * ns, ReadBarrier: 10 * ns,

		PauseFixed: 1500 * ns, CollectionFixed: 24 * us, ExclusiveRequest: 1 * us,
		SafepointReply: 2 * us, ParallelThread: 5 * us, RootSlot: 5 * ns, RootThread: 500 * ns,

		ScavengeFixed: 1800 * ns, ScavengeObject: 33 * ns, ScavengeByte: 130 * ps, ScavengeRemembered: 335 * ns,

		// The bare collector has neither balanced nor metronome, so they borrow the others' figures.
		CopyForwardFixed: 1800 * ns, CopyForwardObject: 33 * ns, CopyForwardByte: 130 * ps,
		QuantumFixed: 1500 * ns, MetronomeCycleFixed: 24470 * ns, MetronomeMarkObject: 20 * ns,

		MarkFixed: 470 * ns, MarkHeapMiB: 630 * ns, MarkObject: 20 * ns, MarkByte: 4 * ps,

		SweepFixed: 2200 * ns, SweepHeapMiB: 1800 * ns, SweepLiveMiB: 12300 * ns, SweepCell: 1 * ns,

		CompactFixed: 2100 * ns, CompactHeapMiB: 100 * ns, CompactLiveObject: 17 * ns,
		CompactMovedObject: 22 * ns, CompactMovedByte: 110 * ps,

		CardHeapMiB: 410 * ns, CardDirty: 330 * ns, CardByte: 16 * ps, CardListed: 5 * ns,

		RememberedScanFixed: 830 * ns, RememberedScanObject: 12 * ns, RememberedScanByte: 43 * ps,

		ResizeFixed: 10 * us, ResizeMiB: 1 * us, WalkObject: 10 * ns,

		Clearable: 20 * ns, FinalizerJob: 200 * ns,
		UnloadFixed: 5 * us, UnloadCandidate: 50 * ns, UnloadClass: 2 * us, InterruptCompilation: 500 * us,
	}
}
