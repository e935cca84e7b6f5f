// Package record writes events as JSON Lines and reads them back.
//
// A recording is a [Header], a line for each event, and a [Trailer] that shows the file to be
// whole. Both directions stream, so memory does not grow with the run.
package record

import (
	"encoding/json"
	"slices"

	"github.com/heapsim/heapsim/hooks"
)

const (
	// Format is the value of a header's "format".
	Format = "heapsim-events"
	// Version is the version that this package writes, and the newest that it reads. Added
	// fields do not raise it, since readers ignore what they do not know.
	Version = 1
)

// Header is a recording's first line.
type Header struct {
	// Format and Version are set by the writer.
	Format  string `json:"format"`
	Version int    `json:"version"`

	Scenario  string   `json:"scenario,omitempty"`
	Collector string   `json:"collector,omitempty"`
	Workload  string   `json:"workload,omitempty"`
	Options   []string `json:"options,omitempty"`
	Seed      uint64   `json:"seed"`
	// Args are the arguments with which sim makes the same run again.
	Args []string `json:"args,omitempty"`
	// LogVersion is the version attribute of the run's verbose log.
	LogVersion string `json:"logVersion,omitempty"`
	// Hooks lists the hooks that were recorded, by their short names. The writer sets it.
	Hooks []string `json:"hooks"`

	// Reconstructed says that the events were read from a verbose GC log. What that did not tell is null.
	Reconstructed bool `json:"reconstructed,omitempty"`
	// PartialHooks lists those of Hooks that the log shows only at times.
	PartialHooks []string `json:"partialHooks,omitempty"`
	// Joined says that the log begins at some pause of its run, and not at the start.
	Joined bool `json:"joined,omitempty"`
}

// Trailer is a recording's last line.
type Trailer struct {
	// End and Events are set by the writer.
	End    bool    `json:"end"`
	Events *uint64 `json:"events,omitempty"`
	// Outcome says how the run ended, such as "completed" or "out-of-memory".
	Outcome string `json:"outcome,omitempty"`
	// Summary is the run's summary as a JSON object.
	Summary json.RawMessage `json:"summary,omitempty"`
}

// DefaultHooks returns every hook but those that fire for each cache or each object.
func DefaultHooks() []hooks.ID {
	var ids []hooks.ID
	for _, info := range hooks.Catalogue() {
		if !info.Chatty {
			ids = append(ids, info.ID)
		}
	}
	return ids
}

// Omitted returns the hooks that the recording may lack although they fired. A header with no
// list of hooks comes from another tool: that may lack the hooks which are not recorded by
// default, and the two that fire before and after a listener can usually attach.
func (h *Header) Omitted() []hooks.ID {
	var recorded []hooks.ID
	if h.Hooks == nil {
		recorded = slices.DeleteFunc(DefaultHooks(), func(id hooks.ID) bool {
			return id == hooks.IDHeapNew || id == hooks.IDHeapDelete
		})
	}
	for _, name := range h.Hooks {
		if id, ok := hooks.Lookup(name); ok && !slices.Contains(h.PartialHooks, name) {
			recorded = append(recorded, id)
		}
	}
	var omitted []hooks.ID
	for id := range hooks.ID(hooks.Count) {
		if !slices.Contains(recorded, id) {
			omitted = append(omitted, id)
		}
	}
	return omitted
}
