package verbose

import (
	"strings"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/stanza"
)

const policyPrefix = "-Xgcpolicy:"

// initialize makes the run's first event. A VM always fires it, so a log that lacks the stanza
// gets one too, with what its other stanzas show.
func (b *builder) initialize() {
	head := b.run.head
	b.file = b.run.source.name
	e := add[hooks.Initialized](b)
	know(e, &e.Timestamp)
	if head.date != 0 {
		set(e, &e.StartDate, head.date)
	}
	if head.policy != "" {
		set(e, &e.GCPolicy, policyPrefix+head.policy)
	}
	if head.initialized == nil {
		return
	}
	if head.options != nil {
		set(e, &e.VMArgs, head.options)
	}
	for inner := range head.initialized.Descendants() {
		if inner.Name == "attribute" {
			b.readAttribute(e, inner)
		}
	}
}

// markInitialized keeps the stanza from counting as skipped. The attributes that no hook has a
// place for only describe the machine, and every file of a rotated log repeats them all.
func markInitialized(e *stanza.Element) {
	e.Read = true
	for inner := range e.Descendants() {
		switch inner.Name {
		case "attribute", "system", "region", "metronome", "vmargs", "vmarg":
			inner.Read = true
		}
	}
}

func (b *builder) readAttribute(e *hooks.Initialized, attribute *stanza.Element) {
	name := attribute.Value("name")
	if field := attributeFields(e)[name]; field != nil {
		b.get(e, field, attribute, "value")
	}
	var microseconds uint64
	switch name {
	case "concurrentScavenger":
		set(e, &e.ConcurrentScavenger, strings.HasPrefix(attribute.Value("value"), "enabled"))
	case "gcthreads Concurrent Mark":
		set(e, &e.ConcurrentMark, true)
	case "beatsPerMeasure":
		if b.parse(&microseconds, attribute, "value") {
			set(e, &e.Beat, int64(microseconds))
		}
	case "timeInterval":
		if b.parse(&microseconds, attribute, "value") {
			set(e, &e.TimeWindow, int64(microseconds))
		}
	}
}

func attributeFields(e *hooks.Initialized) map[string]any {
	return map[string]any{
		"maxHeapSize": &e.MaxHeapSize, "initialHeapSize": &e.InitialHeapSize, "softMx": &e.SoftMx,
		"compressedRefs": &e.CompressedRefs, "compressedRefsShift": &e.CompressedPointersShift,
		"pageSize": &e.HeapPageSize, "pageType": &e.HeapPageType,
		"requestedPageSize": &e.HeapRequestedPageSize, "requestedPageType": &e.HeapRequestedPageType,

		"gcthreads":                      &e.GCThreads,
		"gcthreads Concurrent Scavenger": &e.ConcurrentScavengerThreads,
		"gcthreads Concurrent Mark":      &e.ConcurrentMarkThreads,

		"regionSize": &e.RegionSize, "regionCount": &e.RegionCount, "arrayletLeafSize": &e.ArrayletLeafSize,
		"virtualLargeObjectHeapSize": &e.VirtualLargeObjectHeapSize,
		"targetUtilization":          &e.TargetUtilization, "trigger": &e.GCTrigger, "headRoom": &e.HeadRoom,

		"physicalMemory": &e.PhysicalMemory, "container memory limit set": &e.ContainerLimit,
		"numCPUs": &e.NumCPUs, "numCPUs active": &e.ActiveCPUs, "numaNodes": &e.NUMANodes,
		"architecture": &e.Architecture, "os": &e.OS, "osVersion": &e.OSVersion,
	}
}

// isRestore reports whether an initialized stanza follows a restore from a checkpoint.
func isRestore(initialized *stanza.Element) bool {
	return initialized.ChildWith("attribute", "name", "Restored Snapshot") != nil
}

func (b *builder) reinitialize(initialized *stanza.Element) *hooks.Reinitialized {
	e := add[hooks.Reinitialized](b)
	set(e, &e.Timestamp, b.clock())
	b.get(e, &e.GCThreads, initialized.ChildWith("attribute", "name", "gcthreads"), "value")
	if !b.get(e, &e.SoftMx, initialized.ChildWith("attribute", "name", "softMx"), "value") {
		know(e, &e.SoftMx)
	}
	return e
}
