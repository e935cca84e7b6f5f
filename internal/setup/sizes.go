package setup

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/heapsim/heapsim/collectors"
	"github.com/heapsim/heapsim/internal/jvmopt"
)

var sizesOption = logOptions.Switch("-verbose:sizes", "Print the sizes that the heap and its generations come to, on standard error")

// VerboseSizes is the text that -verbose:sizes asks for, or "". Call it once the collector is made.
// It has only the lines about the heap, as the simulator has no stacks or class segments.
//
// Upstream: gcDumpMemorySizes.
func VerboseSizes(s *collectors.Setup) string {
	if !sizesOption.Get(s.Options) {
		return ""
	}
	o := (*jvmopt.Set)(s.Options)
	o.Settle("-Xms", cmp.Or(s.StatedInitialHeap, s.InitialHeap))
	o.Settle("-Xmx", s.MaxHeap)
	if s.SoftMx != 0 {
		o.Settle("-Xsoftmx", s.SoftMx)
	}
	var text strings.Builder
	for _, line := range [][2]string{
		{"-Xmns", "initial new space size"}, {"-Xmnx", "maximum new space size"}, {"-Xms", "initial memory size"},
		{"-Xmos", "initial old space size"}, {"-Xmox", "maximum old space size"}, {"-Xmx", "memory maximum"},
		{"-Xmr", "remembered set size"}, {"-Xsoftmx", "soft memory maximum"},
	} {
		if bytes, settled := o.Settled(line[0]); settled {
			fmt.Fprintf(&text, "  %-15s %s\n", line[0]+vmSize(bytes), line[1])
		}
	}
	return text.String()
}

// vmSize writes a size in the largest unit that divides it, as the VM does.
func vmSize(bytes uint64) string {
	unit := ""
	for _, next := range []string{"K", "M", "G"} {
		if bytes%1024 != 0 || bytes == 0 && unit != "" {
			break
		}
		bytes /= 1024
		unit = next
	}
	return fmt.Sprint(bytes, unit)
}
