package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// run is one run of a real VM.
type run struct {
	name, path string
	// program names the runs that are held out together, since they would give each other away.
	program string
	// twinArgs make the same run in the simulator. A real application has none.
	twinArgs []string
}

// recording is an entry of a scenarios.json in the reference material.
type recording struct {
	Name    string   `json:"name"`
	App     string   `json:"app"`
	Options []string `json:"options"`
	SimArgs []string `json:"sim_args"`
	Chatty  bool     `json:"chatty_hooks"`
}

// controlTwin is the twin of the program called mixed in the what-if recordings.
var controlTwin = []string{
	"-workload=mixed:threads=1,live=12m,old=0.1,lifetime=256k,total=360m", "-cpus=2", "-cost=allocateObject=300ns",
}

// listRuns finds the logs in the current format whose times can be trusted.
func listRuns(reference string) ([]run, error) {
	var runs []run
	for _, folder := range []string{"openj9/runs", "openj9/whatif"} {
		folder = filepath.Join(reference, folder)
		recordings, err := readRecordings(folder)
		if err != nil {
			return nil, err
		}
		for _, r := range recordings {
			// A listener on the per-cache hooks slows the collector.
			if !r.Chatty && !strings.Contains(r.Name, ".old") {
				runs = append(runs, r.run(folder))
			}
		}
	}
	production, err := filepath.Glob(filepath.Join(reference, "logs", "cur-*.log"))
	for _, path := range production {
		runs = append(runs, run{name: filepath.Base(path), path: path, program: filepath.Base(path)})
	}
	return runs, err
}

func readRecordings(folder string) ([]recording, error) {
	path := filepath.Join(folder, "scenarios.json")
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var recordings []recording
	if err := json.Unmarshal(text, &recordings); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return recordings, nil
}

func (r recording) run(folder string) run {
	found := run{name: r.Name, path: filepath.Join(folder, r.Name+".xml.gz"), program: r.App, twinArgs: r.SimArgs}
	if r.App == "mixed" {
		found.twinArgs = slices.Concat(controlTwin, r.Options)
	}
	if r.App == "" {
		found.program = r.SimArgs[slices.Index(r.SimArgs, "-workload")+1]
	}
	return found
}
