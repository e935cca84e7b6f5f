package verbose

import (
	"regexp"

	"github.com/heapsim/heapsim/hooks"
)

// A form describes one line of a log once, for both the writer and the reader: its text, with a $
// for each value, and the field of a T that each $ stands for.
type form[T any] struct {
	text   string
	fields func(*T) fields
	// element is the line's name, and attributes has the name of the attribute that each $ is in.
	element    string
	attributes []string
}

// fields has a pointer for each $ of a form, whose type says how the value is spelled.
// It has nil for a value that the writer works out and the reader does not need.
type fields [8]any

// The types that a field can be viewed as, beside those of [appendValue].
type (
	nanos  int64 // printed as milliseconds
	micros int64 // likewise
)

var (
	elementPattern = regexp.MustCompile(`^<([\w-]*)`)
	valuePattern   = regexp.MustCompile(`(?:([\w-]+)="(?:0x)?)?\$`)
)

func describe[T any](text string, fieldsOf func(*T) fields) *form[T] {
	f := &form[T]{text: text, fields: fieldsOf, element: elementPattern.FindStringSubmatch(text)[1]}
	for _, match := range valuePattern.FindAllStringSubmatch(text, -1) {
		f.attributes = append(f.attributes, match[1])
	}
	return f
}

// write prints the line. The values that are no field of v come in order as given.
func (f *form[T]) write(p *printer, v *T, given ...any) {
	f.start(p, v, given...)
	p.finish("")
}

// start is write for a line that goes on.
func (f *form[T]) start(p *printer, v *T, given ...any) {
	all := f.fields(v)
	values := all[:len(f.attributes)]
	for i := range values {
		if values[i] == nil {
			values[i], given = given[0], given[1:]
		}
	}
	p.start(f.text, values...)
}

// The lines that measure the heap and allocation.
var (
	responseForm = describe(`<response-info timems="$" idlems="$" threads="$" lastid="$" lastname="$" />`,
		func(e *hooks.ExclusiveAccessAcquire) fields {
			return fields{
				(*nanos)(&e.ExclusiveAccessTime), (*nanos)(&e.MeanIdleTime), &e.HaltedThreads, &e.LastResponder,
				(*name)(&e.LastResponderName),
			}
		})
	consumerForm = describe(`<largest-consumer threadName="$" threadId="$" bytes="$" />`,
		func(a *hooks.AllocationStats) fields {
			return fields{(*longName)(&a.LargestConsumerName), &a.LargestConsumer, &a.LargestConsumerBytes}
		})
	pendingForm = describe(`<pending-finalizers system="$" default="$" reference="$" classloader="$" />`,
		func(p *hooks.PendingFinalizers) fields {
			return fields{&p.System, &p.Default, &p.Reference, &p.ClassLoader}
		})
	offHeapObjectsForm = describe(`<offheap-objects objects="$" bytes="$" />`, volumeFields)
	arrayletForm       = describe(`<arraylet-$ objects="$" leaves="$" largest="$" />`,
		func(a *hooks.ArrayletStats) fields { return fields{nil, &a.Objects, &a.Leaves, &a.Largest} })
	unknownArrayletForm = describe(`<arraylet-unknown objects="$" leaves="$" />`,
		func(a *hooks.ArrayletStats) fields { return fields{&a.Objects, &a.Leaves} })
	cardListsForm = describe(`<remembered-set count="$" freebytes="$" totalbytes="$" percent="$" regionsoverflowed="$"`+
		` regionsstable="$" regionsrebuilding="$"/>`,
		func(l *hooks.CardListStats) fields {
			return fields{
				&l.Count, &l.FreeBytes, &l.TotalBytes, nil, &l.RegionsOverflowed, &l.RegionsStable, &l.RegionsRebuilding,
			}
		})
)

func volumeFields(v *hooks.Volume) fields      { return fields{&v.Objects, &v.Bytes} }
func typedVolumeFields(v *hooks.Volume) fields { return fields{nil, &v.Objects, &v.Bytes} }

// The lines inside an operation.
var (
	traceInfoForm = describe(`<trace-info objectcount="$" scancount="$" scanbytes="$" />`,
		func(m *hooks.MarkStats) fields { return fields{&m.ObjectsMarked, &m.ObjectsScanned, &m.BytesScanned} })
	cardCleanInfoForm = describe(`<cardclean-info objects="$" bytes="$" />`,
		func(m *hooks.MarkStats) fields { return fields{&m.ObjectsCardCleaned, &m.BytesCardCleaned} })
	packetOverflowForm = describe(`<warning details="work packet overflow" count="$" packetcount="$" />`, packetFields)

	offHeapForm      = describe(`<offheap candidates="$" cleared="$" />`, tableFields)
	stringsForm      = describe(`<stringconstants candidates="$" cleared="$"  />`, tableFields)
	monitorsForm     = describe(`<object-monitors candidates="$" cleared="$"  />`, tableFields)
	finalizationForm = describe(`<finalization candidates="$" enqueued="$" />`,
		func(r *hooks.ReferenceStats) fields { return fields{&r.FinalizableCandidates, &r.FinalizableEnqueued} })
	referencesForm = describe(`<references type="$" candidates="$" cleared="$" enqueued="$"`,
		func(r *hooks.ReferenceCounts) fields { return fields{nil, &r.Candidates, &r.Cleared, &r.Enqueued} })

	scavengerForm = describe(`<scavenger-info tenureage="$" tenuremask="$" tiltratio="$" />`,
		func(s *hooks.ScavengeStats) fields { return fields{&s.TenureAge, (*mask)(&s.TenureMask), &s.TiltRatio} })
	copiedForm = describe(`<memory-copied type="$" objects="$" bytes="$" bytesdiscarded="$" />`,
		func(c *hooks.CopyCounts) fields { return fields{nil, &c.Objects, &c.Bytes, &c.DiscardedBytes} })
	copyFailedForm = describe(`<copy-failed type="$" objects="$" bytes="$" />`, typedVolumeFields)
	tracedForm     = describe(`<memory-traced type="$" objects="$" bytes="$" />`, typedVolumeFields)
	cardCleanForm  = describe(`<memory-cardclean objects="$" bytes="$" />`, volumeFields)
	expansionForm  = describe(`<heap-resize type="expand" space="$" amount="$" count="$" timems="$" reason="$" />`,
		func(e *hooks.ExpansionStats) fields {
			return fields{nil, &e.Bytes, &e.Count, (*micros)(&e.TimeTaken), nil}
		})
	cardsClearedForm = describe(`<remembered-set-cleared processed="$" cleared="$" durationms="$" />`,
		func(c *hooks.CardClearingStats) fields {
			return fields{&c.Processed, &c.Cleared, (*micros)(&c.Duration)}
		})

	compactForm = describe(`<compact-info movecount="$" movebytes="$"`, movedFields)
	unloadForm  = describe(`<classunload-info classloadercandidates="$" classloadersunloaded="$" classesunloaded="$"`+
		` anonymousclassesunloaded="$" quiescems="$" setupms="$" scanms="$" postms="$" />`,
		func(e *hooks.ClassUnloadingEnd) fields {
			return fields{
				&e.ClassLoaderCandidates, &e.ClassLoaderCount, &e.ClassesCount, &e.AnonymousClassesCount,
				(*micros)(&e.QuiesceTime), (*nanos)(&e.CleanUpClassLoadersStartTime), (*nanos)(&e.CleanUpClassLoaders),
				(*nanos)(&e.CleanUpClassLoadersEndTime),
			}
		})
)

func packetFields(p *hooks.WorkPacketStats) fields { return fields{&p.OverflowCount, &p.PacketCount} }
func tableFields(t *hooks.TableCounts) fields      { return fields{&t.Candidates, &t.Cleared} }
func movedFields(c *hooks.CompactStats) fields     { return fields{&c.MovedObjects, &c.MovedBytes} }

// The lines of a concurrent mark.
var (
	haltedTracedForm = describe(
		`<traced bytesTarget="$" bytesTotal="$" bytesByMutator="$" bytesByHelper="$" percent="$" />`,
		func(e *hooks.ConcurrentHalted) fields {
			return fields{&e.TraceTarget, &e.TracedTotal, &e.TracedByMutators, &e.TracedByHelpers, nil}
		})
	haltedCardsForm = describe(`<cards cleaned="$" thresholdBytes="$" />`,
		func(e *hooks.ConcurrentHalted) fields { return fields{&e.CardsCleaned, &e.CardCleaningThreshold} })
	finalTraceForm = describe(`<concurrent-trace-info reason="$" tracedByMutators="$" tracedByHelpers="$"`+
		` cardsCleaned="$" workStackOverflowCount="$" />`,
		func(e *hooks.ConcurrentCollectionStart) fields {
			return fields{nil, &e.TracedByMutators, &e.TracedByHelpers, &e.CardsCleaned, &e.WorkStackOverflowCount}
		})
	phaseTraceForm = describe(`<trace bytesTraced="$" workStackOverflowCount="$" />`,
		func(s *hooks.ConcurrentStats) fields { return fields{&s.BytesScanned, &s.WorkStackOverflowCount} })
	tracingForm = describe(phaseTraceForm.text,
		func(e *hooks.ConcurrentCompleteTracingEnd) fields {
			return fields{&e.BytesTraced, &e.WorkStackOverflowCount}
		})
	scanForm = describe(`<scan objectsFound="$" bytesTraced="$" workStackOverflowCount="$" />`,
		func(e *hooks.ConcurrentRememberedSetScanEnd) fields {
			return fields{&e.ObjectsFound, &e.BytesTraced, &e.WorkStackOverflowCount}
		})
	cardCleaningForm = describe(`<card-cleaning cardsCleaned="$" bytesTraced="$" workStackOverflowCount="$" />`,
		func(e *hooks.ConcurrentCollectionCardCleaningEnd) fields {
			return fields{&e.FinalcleanedCards, &e.BytesTraced, &e.WorkStackOverflowCount}
		})
)

// The lines of the old format.
var (
	oldResponseForm = describe(
		`<time exclusiveaccessms="$" meanexclusiveaccessms="$" threads="$" lastthreadtid="0x$" lastthreadname="$" />`,
		func(d *hooks.StartData) fields {
			return fields{
				(*nanos)(&d.ExclusiveAccessTime), (*nanos)(&d.MeanExclusiveAccessIdleTime), &d.HaltedThreads,
				&d.LastResponder, (*name)(&d.LastResponderName),
			}
		})
	oldTLHForm = describe(`<tlh alloccount="$" allocbytes="$" requestedbytes="$" /> `,
		func(d *hooks.StartData) fields {
			return fields{&d.TLHAllocCount, &d.TLHAllocBytes, &d.TLHRequestedBytes}
		})
	oldNonTLHForm = describe(`<nontlh alloccount="$" allocbytes="$" />`,
		func(d *hooks.StartData) fields { return fields{&d.NonTLHAllocCount, &d.NonTLHAllocBytes} })
	oldCopiedForm = describe(`<$ objectcount="$" bytes="$" />`,
		func(c *hooks.CopyCounts) fields { return fields{nil, &c.Objects, &c.Bytes} })
	oldFailedForm  = describe(`<failed type="$" objectcount="$" bytes="$" />`, typedVolumeFields)
	oldClearedForm = describe(`<refs_cleared soft="$" weak="$" phantom="$" dynamicSoftReferenceThreshold="$"`+
		` maxSoftReferenceThreshold="$" />`,
		func(r *hooks.ReferenceStats) fields {
			// The dynamic threshold is the next collection's, and so no field of this one.
			return fields{&r.Soft.Cleared, &r.Weak.Cleared, &r.Phantom.Cleared, nil, &r.MaxSoftThreshold}
		})
	oldOverflowForm   = describe(`<warning details="work stack overflow" count="$" packetcount="$" />`, packetFields)
	oldCompactionForm = describe(`<compaction movecount="$" movebytes="$" reason="$" />`, movedFields)
)
