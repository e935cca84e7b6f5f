package main

import (
	"fmt"
	"strings"
)

// The shares of the trials that run a workload file, and of the rest that run the workload "mixed".
const (
	fileShare  = 0.15
	mixedShare = 0.6
)

// The sizes of a workload, in KiB. They keep the usual run to a few hundredths of a second.
func (d dice) live() string  { return d.kib(16, 4<<10) }
func (d dice) total() string { return d.kib(512, 16<<10) }

func (d dice) threads() int     { return pick(d, 1, 1, 1, 2, 4, 7, 30, 300) }
func (d dice) rate() string     { return pick(d, "0", "0", "0", "1k", "1m", "200m") }
func (d dice) share() float64   { return pick(d, 0.001, 0.02, 0.02, 0.3) }
func (d dice) time() string     { return pick(d, "1us", "100us", "1ms", "20ms", "1s") }
func (d dice) interval() string { return d.kib(128, 4<<10) }

func (d dice) model() string {
	return pick(d, "fixed", "exponential", "weibull", "pareto", "mixture")
}

// builtin draws a built-in workload, with every key that would shrink to fit the heap given.
func (d dice) builtin() string {
	steady := fmt.Sprintf("live=%s,total=%s,threads=%d,rate=%s", d.live(), d.total(), d.threads(), d.rate())
	if d.Chance(mixedShare) {
		return "mixed:" + steady + d.features()
	}
	return pick(d, d.others(steady)...)
}

// others has one of each built-in workload but mixed.
func (d dice) others(steady string) []string {
	f := fmt.Sprintf
	depth := 8 + d.IntN(6)
	return []string{
		f("demo:%s,old=%v", steady, d.share()),
		f("leak:%s", steady),
		f("fragmenter:%s,large-size=%s", steady, d.kib(1, 1<<10)),
		f("class-churn:%s,leak=%v,system-gc=%s", steady, d.Chance(0.3), d.interval()),
		f("finalizer-backlog:%s,finalize=%s,resurrect=%v", steady, d.time(), d.share()),
		f("gcbench:stretch=%d,long-lived=%d,max-depth=%d,array=%d", depth, depth-2, depth-2, d.size(1000, 500_000)),
		f("binary-trees:depth=%d", depth-2),
		f("gcold:live=%s,steps=%d,mutation=%d,work=%d", d.kib(400, 4<<10), d.size(1, 16), d.size(1, 1000), d.size(1, 1000)),
		f("splay:live=%s,depth=%d,runs=%d", d.live(), d.IntN(6), d.size(1, 30)),
		f("hyperalloc:live=%s,threads=%d,rate=%s,duration=%dms", d.live(), d.threads(), pick(d, "10m", "200m"), d.size(5, 80)),
		f("lru:live=%s,threads=%d,requests=%d,service=%s", d.live(), d.threads(), d.size(100, 10_000), d.time()),
		f("lifetimes:model=%s,mean=%s,size=%d,total=%s,rate=%s", d.model(), d.live(), d.size(16, 100_000), d.total(), d.rate()),
		f("soft-cache:entries=%d,size=%d,requests=%d", d.size(10, 10_000), d.size(32, 16<<10), d.size(100, 5000)),
		f("cycles:length=%d,rings=%v,total=%s", d.size(1, 10_000), d.share(), d.total()),
		f("queue:length=%d,unlink=%v,total=%s", d.size(1, 50_000), d.Chance(0.5), d.total()),
	}
}

// features draws some of the further keys of mixed.
func (d dice) features() string {
	f := fmt.Sprintf
	var keys strings.Builder
	for _, feature := range []string{
		f("size=%d", d.size(16, 4<<10)), f("cluster=%d", d.size(1, 200)), f("old=%v", d.share()),
		f("lifetime=%s,model=%s", d.kib(1, 1<<10), d.model()), f("mutation=%v", pick(d, 0, 0.5, 4)), f("leak=%v", d.share()),
		f("large=%v,large-size=%s,large-lifetime=%s", d.share(), d.kib(8, 2<<10), d.kib(1, 2<<10)),
		f("soft=%v,weak=%v,phantom=%v,reference-lifetime=%s", d.share(), d.share(), d.share(), d.live()),
		f("finalizable=%v,finalize=%s,resurrect=%v", d.share(), d.time(), d.share()),
		f("interned=%v,monitors=%v", d.share(), d.share()), f("loaders=%v,anonymous=%v", d.share(), d.share()),
		"system-gc=" + d.interval(), "heap-walk=" + d.interval(), "gc-check=" + d.interval(), "checkpoint=" + d.interval(),
		f("idle=%s,idle-time=%s", d.interval(), d.time()), f("compile=%s,compile-time=%s", d.interval(), d.time()),
		f("critical=%s,critical-time=%s", d.kib(8, 4<<10), d.time()), f("spin=%s,spin-time=%s", d.interval(), d.time()),
		"sample=" + d.kib(1, 1<<10), f("softmx=%s,softmx-at=%s", d.kib(1<<10, 16<<10), d.interval()),
	} {
		if d.Chance(0.15) {
			keys.WriteString("," + feature)
		}
	}
	return keys.String()
}

// workloadFile draws what only a file can say: several groups, phases that sleep, and actions set by time.
func (d dice) workloadFile() string {
	var text strings.Builder
	text.WriteString("version: 1\nthreads:\n")
	for range 1 + d.IntN(3) {
		fmt.Fprintf(&text, "- count: %d\n  rounds: %d\n  phases:\n", d.threads(), 1+d.IntN(2))
		for range 1 + d.IntN(3) {
			fmt.Fprintf(&text, "  - {%s}\n", d.phase())
		}
	}
	text.WriteString("actions:\n")
	for range 1 + d.IntN(2) {
		verb := pick(d, "system-gc", "heap-walk", "checkpoint", "idle, for: "+d.time(), "critical, for: "+d.time(),
			"spin, for: "+d.time(), "compile, for: "+d.time())
		fmt.Fprintf(&text, "- {do: %s, %s}\n", verb, pick(d, "at: "+d.time(), "every-allocated: "+d.interval()))
	}
	return text.String()
}

func (d dice) phase() string {
	length := pick(d, "allocate: "+d.kib(64, 2<<10), fmt.Sprintf("allocate: %s, rate: %s", d.kib(64, 2<<10), d.rate()),
		"duration: 10ms, rate: 100m", "duration: 10m, rate: 1k", "")
	if length == "" {
		return "duration: " + pick(d, d.time(), "1h")
	}
	var items []string
	for range 1 + d.IntN(3) {
		kind := pick(d, "plain", "plain", "plain", "finalizable", "soft", "weak", "class-loader", "interned-string", "monitor")
		items = append(items, fmt.Sprintf("{type: %s, size: %d, lifetime: %s, model: %s}",
			kind, d.size(24, 8<<10), d.kib(1, 1<<10), d.model()))
	}
	return fmt.Sprintf("%s, release: %v, objects: [%s]", length, d.Chance(0.3), strings.Join(items, ", "))
}
