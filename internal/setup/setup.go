package setup

import (
	"errors"
	"strings"

	"github.com/heapsim/heapsim/collectors"
	"github.com/heapsim/heapsim/collectors/option"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/vm"
)

// New applies the options that mean the same under every collector. The workload's suggestion, if
// not 0, is the default size of the heap. Pass the result to the collector, and then to [Judge].
func New(machine vm.Settings, o *option.Set, suggestion uint64) (*collectors.Setup, error) {
	s := &collectors.Setup{Settings: machine, Options: o, Granule: heap.RegionSize}
	readThreads(o, &s.Settings)
	readAllocation(o, &s.Settings)
	readJavaLayer(o, &s.Settings)
	readGranule(s, suggestion)
	if err := sizeHeap(s, suggestion); err != nil {
		return s, err
	}
	sizeReferences(s)
	return s, nil
}

// readGranule lets -Xgc:regionSize round the sizes of the standard policies, if they all still fit then.
func readGranule(s *collectors.Setup, suggestion uint64) {
	asked := askOfVM(s)
	ownSizes := suggestion == 0 || asked.maximum.given() && asked.initial.given()
	needed := max(asked.young.bytes, 2*asked.region) + max(asked.old.bytes, asked.region)
	fits := asked.refusal() == nil && needed <= asked.ceiling().asked
	if asked.standard && ownSizes && fits && asked.region > s.Granule && option.RegionSize.Given(s.Options) {
		s.Granule = asked.region
	}
}

// Judge says what the real VM would make of the line, once the set-up has ended with the given
// error or none. If the set-up failed it returns the best reason. Otherwise a refusal is a warning.
func Judge(s *collectors.Setup, failure error) error {
	o := (*jvmopt.Set)(s.Options)
	asked := askOfVM(s)
	refusal := asked.refusal()
	_, failureIsVMs := errors.AsType[*jvmopt.RefusalError](failure)
	switch {
	case failure != nil && refusal == nil:
		return failure
	case failureIsVMs:
		return withRefusal(failure, refusal)
	case failure != nil:
		return refusal
	case refusal == nil && !s.InitialHeapSuggested:
		refusal = asked.softLimitRefusal(s.InitialHeap)
	}
	o.Tolerate(refusal)
	toleratePolicies(o)
	return nil
}

// WithSizeRefusal adds to the faults that Parse found what the real VM would say of the heap's sizes,
// so that the user hears of all at once.
func WithSizeRefusal(faults error, machine vm.Settings, o *option.Set) error {
	return withRefusal(faults, askOfVM(&collectors.Setup{Settings: machine, Options: o}).refusal())
}

// withRefusal leaves out a refusal that is nil, or whose message the faults already have.
func withRefusal(faults error, refusal *jvmopt.RefusalError) error {
	if refusal == nil || strings.Contains(faults.Error(), string(refusal.ID)) {
		return faults
	}
	return jvmopt.Join(faults, refusal)
}

// Warnings names the options that nothing has read. Call it once the collector is made.
func Warnings(o *option.Set, collector string) []string {
	warnOfCombinations(o, collector)
	disregardShared(o, collector)
	return (*jvmopt.Set)(o).Warnings(collector)
}
