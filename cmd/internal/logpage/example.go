package logpage

import (
	"context"
	"strings"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/engine"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/verbose"
)

type example struct {
	Name    string `json:"name"`
	Text    string `json:"text"`
	Command string `json:"command"`
}

// writeExample simulates a log for those who have none. Its program calls System.gc() and has too small a nursery, so
// there is something to find and to mend. Its objects are large and few, which makes the fit quick.
func writeExample(ctx context.Context, _ engine.Request) (any, error) {
	const name = "simulated.log"
	config := heapsim.Config{
		Workload: "mixed:live=4m,total=48m,rate=8m,threads=2,size=512,max-size=1536,lifetime=512k,system-gc=32m",
		Options:  []string{"-Xms16m", "-Xmx16m", "-Xmn2m"},
	}
	command := config.CommandLine() + " -log " + name
	var text strings.Builder
	var log *verbose.Log
	config.Subscribe = func(h *hooks.Hooks) { log = verbose.Attach(h, &text, verbose.Options{Format: verbose.XML}) }
	if _, err := heapsim.Run(ctx, config); err != nil {
		return nil, err
	}
	err := log.Close()
	return example{name, text.String(), command}, err
}
