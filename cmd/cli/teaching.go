package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/report"
	"github.com/heapsim/heapsim/cmd/internal/site"
	"github.com/heapsim/heapsim/internal/printable"
)

const reportHelp = "Write a self-contained, interactive page about the run to this `FILE`"

// teachingCommands lists the subcommands that show a collector at work.
func teachingCommands() []subcommand {
	return []subcommand{{
		name: "serve", usage: "[-port N]",
		summary: "Serve the playground: change a run with sliders, and see the result",
		declare: func(a *app, f *flags) func([]string) error {
			port := 8080
			f.count(&port, "port", "Listen on port `N` of the loopback address (default 8080); 0 takes any free one",
				0, 65535)
			return func(args []string) error {
				if err := noArguments(args); err != nil {
					return err
				}
				return a.serve(port)
			}
		},
	}}
}

// serve runs the playground until Ctrl-C.
func (a *app) serve(port int) error {
	handler, err := site.Handler(a.collectors)
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(a.ctx, "tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return fmt.Errorf("-port %d: %w; choose another, or 0 for any", port, err)
	}
	fmt.Fprintf(a.stdout, "The playground is at http://%s/ (Ctrl-C stops it)\n", listener.Addr())
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(a.ctx, func() { _ = server.Close() })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// teachingOutputs lists the outputs that show and explain a single run.
func teachingOutputs() []runOutput { return []runOutput{&teaching{}, &explanation{}} }

// teaching is -report and -chrome-trace.
type teaching struct {
	page, trace *output
	config      heapsim.Config
	capture     *report.Capture
	timeline    *report.ChromeTrace
}

func (t *teaching) declare(_ *app, f *flags) {
	t.page = f.document("report", reportHelp)
	t.trace = f.output("chrome-trace", "Write the timeline to this `FILE` as Chrome trace JSON, for Perfetto")
}

func (t *teaching) attach(sim *heapsim.Simulation) error {
	if t.page.wanted() {
		t.config = sim.Config
		t.capture = report.Attach(sim, report.Thorough)
	}
	if t.trace.wanted() {
		t.timeline = report.AttachChromeTrace(sim, t.trace)
	}
	return nil
}

func (t *teaching) finish(result heapsim.Result, runErr error) error {
	if t.timeline != nil {
		if err := t.timeline.Close(result); err != nil {
			return err
		}
	}
	if t.capture == nil {
		return nil
	}
	run, _ := report.Failed(t.config, result, runErr)
	return savePage(t.page, t.capture, run)
}

// savePage writes the report of a run.
func savePage(page *output, capture *report.Capture, run report.Run) error {
	run.Summary.Workload = printable.Line(run.Summary.Workload)
	run.Summary.Collector = printable.Line(run.Summary.Collector)
	return page.save(capture.Data(run).WriteHTML)
}
