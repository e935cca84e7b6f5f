package setup

import (
	"math"
	"time"

	"github.com/heapsim/heapsim/collectors/option"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/internal/vmdefault"
	"github.com/heapsim/heapsim/vm"
)

var defaults = vm.DefaultSettings()

func tlhOption(name, doc string, size uint64) *option.Option[uint64] {
	return allocationOptions.Size(name, doc).Default(size).Within(defaults.TLH.Minimum, units.GiB).PlainBytes()
}

var (
	allocationOptions = option.NewGroup("Threads and allocation")

	processorsOption = allocationOptions.Count("-XX:ActiveProcessorCount=",
		"The CPUs that the VM believes it has, which set its defaults; 0 is all of `-cpus`").Clamped(0, vm.MaxCPUs)

	tlhInitialOption   = tlhOption("-Xgc:tlhInitialSize=", "A thread's first thread-local heap (TLH)", defaults.TLH.Initial)
	tlhMinimumOption   = tlhOption("-Xgc:tlhMinimumSize=", "Smallest TLH", defaults.TLH.Minimum)
	tlhMaximumOption   = tlhOption("-Xgc:tlhMaximumSize=", "Largest TLH", defaults.TLH.Maximum)
	tlhIncrementOption = tlhOption("-Xgc:tlhIncrementSize=", "Growth of a thread's TLH at each refresh", defaults.TLH.Increment).
				AtLeast(1)

	excessiveOption = allocationOptions.Switch("-Xenableexcessivegc", "Fail an allocation when collection takes nearly all the time").
			DefaultText("on; off in metronome and nogc").UndoneBy("-Xdisableexcessivegc")
	excessiveRatioOption = allocationOptions.Percent("-Xgc:excessiveGCratio=",
		"Percentage of the time in collection that counts as excessive").Default(defaults.Excessive.Ratio).AtLeast(10)
	excessiveWeightOption = allocationOptions.Percent("-Xgc:excessiveGCnewRatioWeight=",
		"Weight of history in the running average of that percentage").Default(defaults.Excessive.Weight).Within(1, 90)
	forceExcessiveOption = allocationOptions.Count("-Xgc:fvtest=forceExcessiveAllocFailureAfter=",
		"A fault switch: raise fatal excessive GC after this many collections")
)

// Upstream: gcParseReconfigurableSoverignArguments.
func readThreads(o *option.Set, s *vm.Settings) {
	processorsOption.Fill(o, &s.ActiveCPUs)
	if option.Xgcmaxthreads.Wins(o, option.Xgcthreads) {
		option.Xgcmaxthreads.Fill(o, &s.MaxGCThreads)
		option.Xgcthreads.Disregard(o)
		return
	}
	option.Xgcthreads.Fill(o, &s.GCThreads)
	option.Xgcmaxthreads.Disregard(o)
}

func readAllocation(o *option.Set, s *vm.Settings) {
	tlhInitialOption.Fill(o, &s.TLH.Initial)
	tlhMinimumOption.Fill(o, &s.TLH.Minimum)
	tlhMaximumOption.Fill(o, &s.TLH.Maximum)
	tlhIncrementOption.Fill(o, &s.TLH.Increment)

	if excessiveOption.Given(o) {
		s.Excessive.Enabled = new(excessiveOption.Get(o))
	}
	excessiveRatioOption.Fill(o, &s.Excessive.Ratio)
	excessiveWeightOption.Fill(o, &s.Excessive.Weight)
	forceExcessiveOption.Fill(o, &s.Excessive.FailAfter)
}

var (
	javaOptions = option.NewGroup("The Java layer")

	explicitGCOption = javaOptions.Switch("-Xenableexplicitgc", "Let `System.gc()` collect").
				Default(!defaults.DisableExplicitGC).Also("-XX:-DisableExplicitGC").UndoneBy("-Xdisableexplicitgc", "-XX:+DisableExplicitGC")
	unloadOption          = javaOptions.Switch("-Xclassgc", "Unload classes once enough class loaders have been made").Default(true)
	neverUnloadOption     = javaOptions.Switch("-Xnoclassgc", "Never unload classes")
	alwaysUnloadOption    = javaOptions.Switch("-Xalwaysclassgc", "Unload classes in every global collection; the last of these three wins")
	unloadThresholdOption = javaOptions.Count("-Xgc:classUnloadingThreshold=", "New class loaders that make a global collection unload").
				DefaultText("6; metronome 1")
	kickoffThresholdOption = javaOptions.Count("-Xgc:classUnloadingKickoffThreshold=",
		"New class loaders that start a global collection; gencon only").
		Default(int(defaults.Classes.KickoffThreshold))
	softAgeOption = javaOptions.Count("-Xsoftrefthreshold", "Collections that an unused soft reference survives in an empty heap").
			Default(defaults.MaxSoftAge).Clamped(0, 63).Also("-XSoftRefThreshold")
	idleOption = javaOptions.Switch("-XX:+IdleTuningGcOnIdle", "Collect when the application goes idle; gencon only").
			DefaultText("off; on with `-container` or `-Xtune:virtualized`").UndoneBy("-XX:-IdleTuningGcOnIdle")
	idleWaitOption = javaOptions.Count("-XX:IdleTuningMinIdleWaitTime=",
		"Seconds without work until the VM notices that it is idle, which takes it 55 at the least; 0 is never").
		Default(180).Within(0, math.MaxInt32/1000)
	checkOption = javaOptions.Suffix("-Xcheck:gc", "Walk and check the heap at the start and end of each cycle. Sub-options are ignored")
)

func readJavaLayer(o *option.Set, s *vm.Settings) {
	s.DisableExplicitGC = !explicitGCOption.Get(o)
	s.Classes.Never = neverUnloadOption.Wins(o, unloadOption, alwaysUnloadOption)
	s.Classes.Always = alwaysUnloadOption.Wins(o, unloadOption, neverUnloadOption)
	if unloadThresholdOption.Given(o) {
		s.Classes.Threshold = new(uint64(unloadThresholdOption.Get(o)))
	}
	s.Classes.KickoffThreshold = uint64(kickoffThresholdOption.Get(o))
	softAgeOption.Fill(o, &s.MaxSoftAge)
	readIdleTuning(o, s)

	s.CheckGC = checkOption.Given(o)
	if checks := checkOption.Get(o); checks != "" && checks != "all" {
		(*jvmopt.Set)(o).Warn(jvmopt.Clip(checkOption.Typed(o)) + " is taken as plain -Xcheck:gc: its sub-options are not modelled")
	}
}

// Upstream: VMInitStages.
func readIdleTuning(o *option.Set, s *vm.Settings) {
	if !vmdefault.CollectsWhenIdle(Collector(o)) {
		return
	}
	s.GCOnIdle = idleOption.Or(o, s.GCOnIdle || s.Container || option.TunedFor(o, "virtualized"))
	if s.GCOnIdle {
		s.IdleAfter = time.Duration(idleWaitOption.Get(o)) * time.Second
	}
}
