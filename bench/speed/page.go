package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"

	"github.com/heapsim/heapsim/internal/figures"
)

// page has a block for each check, under the check's name, and one for the machine.
const page = "docs/performance.md"

var machineBlock = figures.Block(page, "machine")

// canPublish makes sure that the page has a block for each check, and that its tables will all be
// from the machine that it describes.
func canPublish(chosen []check, machine string) error {
	published, err := machineBlock.Read()
	if err != nil {
		return fmt.Errorf("-update: %w", err)
	}
	for _, c := range goalChecks {
		if _, err := figures.Block(page, c.name).Read(); err != nil {
			return fmt.Errorf("-update: %w", err)
		}
		isChosen := slices.ContainsFunc(chosen, func(other check) bool { return other.name == c.name })
		if !isChosen && published[0] != machine {
			return fmt.Errorf("-update must run every check here, as %s is from another machine or Go version", page)
		}
	}
	return nil
}

func publish(tables map[string]*figures.Table, machine string) error {
	for name, table := range tables {
		if err := figures.Block(page, name).Write(table.String()); err != nil {
			return err
		}
	}
	return machineBlock.Write(machine)
}

// describeMachine names the processor and the memory only on Linux.
func describeMachine() string {
	hardware := fmt.Sprintf("%d CPUs", runtime.NumCPU())
	if model := procField("/proc/cpuinfo", "model name"); model != "" {
		hardware += " (" + model + ")"
	}
	if kib, err := strconv.ParseUint(procField("/proc/meminfo", "MemTotal"), 10, 64); err == nil {
		hardware += fmt.Sprintf(" and %d GiB", kib<<10/gib)
	}
	return fmt.Sprintf("Measured on %s/%s with %s, built by %s.\n",
		runtime.GOOS, runtime.GOARCH, hardware, runtime.Version())
}

// procField returns the value, without "kB", of a file's first "NAME: VALUE" line of that name, or "".
func procField(path, name string) string {
	text, _ := os.ReadFile(path) // a missing file has no such line
	match := regexp.MustCompile(`(?m)^` + name + `\s*: *(.*?)( kB)?$`).FindSubmatch(text)
	if match == nil {
		return ""
	}
	return string(match[1])
}
