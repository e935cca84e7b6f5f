package verbose

// The parts of the initialized stanza that both XML formats print.

func (l *Log) heapAttributes() {
	vm := &l.vm
	l.attribute("initialHeapSize", hex(vm.InitialHeapSize))
	l.attribute("compressedRefs", vm.CompressedRefs)
	if vm.CompressedRefs {
		l.attribute("compressedRefsDisplacement", hex(0))
		l.attribute("compressedRefsShift", hex(vm.CompressedPointersShift))
	}
	l.attribute("pageSize", hex(vm.HeapPageSize))
	l.attribute("pageType", vm.HeapPageType)
	l.attribute("requestedPageSize", hex(vm.HeapRequestedPageSize))
	l.attribute("requestedPageType", vm.HeapRequestedPageType)
	l.attribute("gcthreads", vm.GCThreads)
}

func (l *Log) platformAttributes() {
	l.attribute("architecture", l.vm.Architecture)
	l.attribute("os", l.vm.OS)
	l.attribute("osVersion", l.vm.OSVersion)
}

// Upstream: MM_VerboseHandlerOutputRealtime::outputInitializedInnerStanza.
func (l *Log) metronomeAttributes() {
	if l.family != metronome {
		return
	}
	l.line(`<metronome>`)
	l.attribute("beatsPerMeasure", uint64(l.vm.Beat))
	l.attribute("timeInterval", uint64(l.vm.TimeWindow))
	l.attribute("targetUtilization", l.vm.TargetUtilization)
	l.attribute("trigger", hex(l.vm.GCTrigger))
	l.attribute("headRoom", hex(l.vm.HeadRoom))
	l.line(`</metronome>`)
}

// Upstream: MM_VerboseHandlerJava::writeVmArgs.
func (l *Log) vmArgs(tag string) {
	l.line(`<vmargs>`)
	for i := range l.vm.VMArgs {
		l.line(tag, (*longName)(&l.vm.VMArgs[i]))
	}
	l.line(`</vmargs>`)
}
