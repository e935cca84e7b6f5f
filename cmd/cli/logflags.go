package cli

import (
	"cmp"
	"fmt"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/verbose"
)

// logFlags are -log and its companions. Call plan, open the files, call attach, and at the end close.
type logFlags struct {
	app     *app
	files   *files
	out     *output
	format  string
	version string

	// pasted says that the JVM options are some server's, and so are the files that they name.
	pasted bool

	hooks *hooks.Hooks
	// wanted says that some log will be written.
	wanted bool
	// options are those of the log that -log names.
	options verbose.Options
	// vmOut is the standard stream or the pipe that a JVM option asks for, and vmOptions are that log's.
	vmOut     *output
	vmOptions verbose.Options
	vmLog     *verbose.Log
	log       *verbose.Log
}

func declareLogFlags(a *app, f *flags) *logFlags {
	l := &logFlags{app: a, files: &f.files, vmOut: f.files.add("-Xverbosegclog", "")}
	l.out = f.output("log", "Write the verbose log to this `FILE`, to - or to none. Default: standard output, if no other output takes it")
	f.choice(&l.format, "log-format", "The log's `FORMAT`: text, xml or old. Default: text on standard output, xml in a file", "text", "xml", "old")
	f.StringVar(&l.version, "log-version", "", "The `TEXT` of the XML root's version attribute")
	return l
}

// plan decides where the events of h are logged, and how. It touches no file.
func (l *logFlags) plan(h *hooks.Hooks, asked heapsim.Logging) {
	l.hooks = h
	asked.Options.Version = l.version
	l.options = asked.Options
	l.vmOptions = asked.Options
	asked = l.withoutUnwantedFile(asked)
	named := l.out.wanted()
	if l.out.path == "none" {
		l.out.path = ""
	}
	byOption := l.planVMLog(asked, named)
	if !named && !byOption && l.files.onStdout() == "" {
		l.out.path = standardStream
	}
	l.wanted = byOption || l.out.wanted()
	if l.out.path == standardStream && !asked.FormatGiven {
		l.options.Format = verbose.Text
	}
	if format, err := verbose.ParseFormat(l.format); err == nil {
		l.options.Format = format
		if !l.out.wanted() {
			l.vmOptions.Format = format
		}
	}
}

// warnOfUnusedFormat follows plan.
func (l *logFlags) warnOfUnusedFormat() {
	if l.format != "" && !l.wanted {
		l.app.warn("-log-format is ignored, as no log is written: name one with -log")
	}
}

// withoutUnwantedFile keeps a JVM option from writing over what may be a production log.
func (l *logFlags) withoutUnwantedFile(asked heapsim.Logging) heapsim.Logging {
	if asked.Target == nil || asked.Target.Stream != "" || !l.pasted && l.out.path != "none" {
		return asked
	}
	l.app.warn("the JVM options' log " + jvmopt.Clip(asked.Target.Paths()[0]) +
		" is not written, as it could be a server's own: only -log FILE writes one in this run")
	asked.Target = nil
	asked.Verbose = false
	return asked
}

// planVMLog reports whether a JVM option asks for a log in a file or on a stream.
func (l *logFlags) planVMLog(asked heapsim.Logging, named bool) bool {
	switch target := asked.Target; {
	case asked.ToHook(), target == nil && (named || !asked.Verbose):
		return false
	case target == nil || target.Stream == "stderr":
		l.vmOut.stream = l.app.stderr
		l.vmOptions.Stream = true
	case target.Stream == "stdout":
		l.vmOut.path = standardStream
		l.vmOptions.Stream = true
	case len(target.Paths()) == 1 && l.files.isOpenElsewhere(target.Paths()[0]):
		l.vmOut.path = target.Paths()[0]
	default:
		for _, path := range target.Paths() {
			l.files.reserve(l.vmOut.flag, path)
		}
		l.files.checked = func() (err error) {
			l.vmLog, err = verbose.AttachFiles(l.hooks, *target, l.vmOptions)
			return l.blameOption(err)
		}
	}
	return true
}

// readable reports whether standard output carries nothing, or only the log that is meant for people.
func (l *logFlags) readable() bool {
	taker := l.files.onStdout()
	return taker == "" || taker == l.out.flag && l.options.Format == verbose.Text
}

// attach starts the logs, once the files are open.
func (l *logFlags) attach() {
	if l.out.wanted() {
		l.log = verbose.Attach(l.hooks, l.out, l.options)
	}
	if l.vmOut.stream != nil {
		l.vmLog = verbose.Attach(l.hooks, l.vmOut, l.vmOptions)
	}
	if l.vmLog != nil {
		l.hooks.GCCycleEnd.Subscribe(func(*hooks.GCCycleEnd) {
			if err := l.vmLog.Err(); err != nil {
				l.app.cancel(err)
			}
		})
	}
}

// close writes the footers.
func (l *logFlags) close() error {
	var own, byOption error
	if l.log != nil {
		own = l.log.Close()
	}
	if l.vmLog != nil {
		byOption = l.blameOption(l.vmLog.Close())
	}
	return cmp.Or(own, byOption)
}

func (l *logFlags) blameOption(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", l.vmOut.flag, err)
}
