package fit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads"
)

// settingsOf returns a plan with the log's collector, options and machine, and no program yet.
func settingsOf(y *History) workloads.Plan {
	plan := workloads.Plan{
		Description: describe(y), Collector: cmp.Or(y.policy(), "optthruput"),
		CPUs:      int(min(cmp.Or(y.vm.ActiveCPUs, y.vm.NumCPUs), vm.MaxCPUs)),
		Container: y.vm.ContainerLimit,
	}
	if memory := y.vm.PhysicalMemory; memory >= units.MiB && memory <= 64*units.TiB {
		plan.Memory = exact.RoundDown(memory, units.MiB)
	}
	plan.Heap = maxHeap(y)
	for _, option := range slices.Concat(heapOptions(y), ownOptions(y), resumedSizes(y)) {
		if hasEffect(&plan, option) {
			plan.Options = append(slices.DeleteFunc(plan.Options, sameSetting(option)), option)
		}
	}
	return plan
}

func heapSize(heap *hooks.HeapStats) uint64 {
	return heap.CommonData.NurseryTotalBytes + heap.CommonData.TenureTotalBytes
}

// maxHeap is the log's own limit or, if it does not name one, the most that the heap was seen to be.
func maxHeap(y *History) (most uint64) {
	for i := range y.collections {
		most = max(most, heapSize(&y.collections[i].after))
	}
	return cmp.Or(y.vm.MaxHeapSize, exact.RoundUp(most, units.MiB))
}

// heapOptions spells out what the VM worked out by itself, since its defaults have changed over the years.
func heapOptions(y *History) []string {
	first := &y.collections[0]
	options := []string{
		"-Xms" + units.OptionSize(cmp.Or(y.vm.InitialHeapSize, heapSize(&first.after))), "-Xmx" + units.OptionSize(maxHeap(y)),
	}
	if y.vm.Known != nil && hooks.Knows(&y.vm, &y.vm.CompressedRefs) && !y.vm.CompressedRefs {
		options = append(options, "-Xnocompressedrefs")
	}
	namesNursery := slices.ContainsFunc(y.vm.VMArgs, func(option string) bool { return strings.HasPrefix(option, "-Xmn") })
	if least, most := nurserySizes(y); !namesNursery && most > 0 && (len(y.vm.VMArgs) == 0 || most > maxHeap(y)/4) {
		options = append(options, "-Xmns"+units.OptionSize(least), "-Xmnx"+units.OptionSize(most))
	}
	return options
}

// nurserySizes returns the nursery's first size and its largest, with survivor space.
func nurserySizes(y *History) (first, most uint64) {
	for i := range y.collections {
		if c := &y.collections[i]; c.cycle == hooks.CycleScavenge {
			size := c.after.CommonData.NurseryTotalBytes
			if c.after.SurvivorTotalBytes == 0 && c.tiltRatio > 0 { // older VMs leave survivor space out
				size = size / c.tiltRatio * 100
			}
			size = exact.RoundUp(size, 128<<10)
			first, most = cmp.Or(first, size), max(most, size)
		}
	}
	return first, most
}

// resumedSizes starts the model of a log that begins in the middle of a run with the heap that the run had by then.
func resumedSizes(y *History) []string {
	if initialData(y) == 0 {
		return nil
	}
	first := &y.collections[0].after
	nursery, _ := nurserySizes(y)
	size := max(heapSize(first), first.CommonData.TenureTotalBytes+nursery)
	options := []string{"-Xms" + units.OptionSize(min(exact.RoundUp(size, units.MiB), maxHeap(y)))}
	if nursery > 0 {
		options = append(options, "-Xmns"+units.OptionSize(nursery))
	}
	return options
}

// ownOptions are the VM's options, less those that name a file or a log. A log cuts a long one short.
func ownOptions(y *History) []string {
	notOfTheModel := []string{"-Xverbosegclog", "-Xloggc", "-Xlog", "-Xoptionsfile", "-XX:VMOptionsFile", "-Xgcpolicy", "-Xgc:verbose"}
	return slices.DeleteFunc(slices.Clone(y.vm.VMArgs), func(option string) bool {
		return !strings.HasPrefix(option, "-X") || strings.HasSuffix(option, "...") || strings.ContainsAny(option, " \t") ||
			slices.ContainsFunc(notOfTheModel, func(prefix string) bool { return strings.HasPrefix(option, prefix) })
	})
}

// sameSetting returns a test for the options that this one replaces.
func sameSetting(option string) func(string) bool {
	name := func(option string) string {
		if strings.HasPrefix(option, "-Xm") {
			return strings.TrimRight(option, "0123456789kKmMgG")
		}
		return option
	}
	return func(other string) bool { return name(other) == name(option) }
}

// hasEffect reports whether the simulator takes one more option with no error and no new warning.
func hasEffect(plan *workloads.Plan, option string) bool {
	config := heapsim.Config{
		Collector: plan.Collector, Options: slices.DeleteFunc(slices.Clone(plan.Options), sameSetting(option)),
		CPUs: plan.CPUs, Memory: plan.Memory, Program: func(*vm.Thread) error { return nil },
	}
	without, err := heapsim.Prepare(config)
	config.Options = append(config.Options, option)
	with, withErr := heapsim.Prepare(config)
	return withErr == nil && (err != nil || len(with.Warnings) <= len(without.Warnings))
}
