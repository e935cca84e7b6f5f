package cli

import (
	"slices"
	_ "time/tzdata" // named zones for -time-zone, on a host that has none

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/collectors/option"
	"github.com/heapsim/heapsim/internal/jvmline"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/setup"
)

// runFlags are the flags that describe a run, with the JVM options.
type runFlags struct {
	app   *app
	flags *flags
	// files are the inputs that the flags name.
	files []string
}

// declareRunFlags declares a flag for each parameter of a run but those named.
func declareRunFlags(a *app, f *flags, except ...string) *runFlags {
	r := &runFlags{app: a, flags: f}
	f.takesOptions = true
	f.javaLine = &jvmline.Splitter{}
	var titles []string
	groups := map[string]*flags{}
	for _, p := range heapsim.Parameters(a.collectors...) {
		if groups[p.Group] == nil {
			titles = append(titles, p.Group)
			groups[p.Group] = newFlags(a)
		}
		r.declare(groups[p.Group], p)
	}
	for _, title := range titles {
		f.adopt(title, groups[title], except)
	}
	return r
}

// declareSomeRunFlags declares only the named parameters.
func declareSomeRunFlags(a *app, f *flags, names ...string) *runFlags {
	r := &runFlags{app: a, flags: f}
	for _, p := range heapsim.Parameters() {
		if slices.Contains(names, p.Name) {
			r.declare(f, p)
		}
	}
	return r
}

// declare has the flag join the JVM options, since their order can matter. [runFlags.config] reads them all.
func (r *runFlags) declare(f *flags, p heapsim.Parameter) {
	note := func(value string) error {
		r.flags.options = append(r.flags.options, "-"+p.Name+"="+value)
		if p.Input {
			r.files = append(r.files, value)
		}
		return nil
	}
	if p.Switch {
		f.BoolFunc(p.Name, p.Help, note)
	} else {
		f.Func(p.Name, p.Help, note)
	}
}

// config returns the run that the parsed flags describe.
func (r *runFlags) config() (heapsim.Config, error) {
	// The files of options are read once, here, however many runs follow.
	line, err := jvmline.Expand(r.flags.options)
	if err != nil {
		return heapsim.Config{}, &heapsim.UsageError{Err: err}
	}
	r.files = append(r.files, line.Files...)
	for _, warning := range line.Warnings {
		r.app.warn(warning)
	}
	c, err := heapsim.Config{Collectors: r.app.collectors}.With(line.Options...)
	if err == nil && c.Trace == standardStream {
		c.Stdin = r.app.interruptible(standardStream)
	}
	return c, err
}

// inputs lists the files that a run of these flags reads.
func (r *runFlags) inputs(sim *heapsim.Simulation) []string {
	return slices.Concat(r.files, sim.Inputs)
}

// optionTable is every JVM option, those of the caller's own collectors included.
func (a *app) optionTable() jvmopt.Table {
	var own []*option.Group
	for _, collector := range a.collectors {
		own = append(own, collector.Options...)
	}
	return setup.Table(own...)
}
