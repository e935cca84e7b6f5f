package reading

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/findings"
	"github.com/heapsim/heapsim/verbose"
)

// MarshalJSON writes the summary's fields, and then those of About.
func (r *Result) MarshalJSON() ([]byte, error) { return joinObjects(r.Summary, r.About) }

// Results are the runs that one command has read.
type Results []*Result

// MarshalJSON writes one object with the fields of a run, and all the runs under "runs".
func (all Results) MarshalJSON() ([]byte, error) {
	return joinObjects(all.whole(), struct {
		Runs []*Result `json:"runs"`
	}{all})
}

// OfOneLog reports whether the runs follow each other in the same files.
func (all Results) OfOneLog() bool {
	for i, r := range all[1:] {
		if files := all[i].Files; r.Files[0] != files[len(files)-1] {
			return false
		}
	}
	return true
}

// whole adds up the runs of one log. Separate logs have no sum, so their figures are unknown.
func (all Results) whole() *Result {
	if len(all) == 1 {
		return all[0]
	}
	whole := *all[0]
	whole.Summary.Unknown = slices.Clone(whole.Summary.Unknown)
	whole.Files = nil
	whole.Findings = []findings.Finding{}
	whole.Remarks = []verbose.Remark{}
	for i, r := range all {
		whole.Files = slices.Compact(append(whole.Files, r.Files...))
		whole.Findings = append(whole.Findings, r.Findings...)
		whole.Remarks = append(whole.Remarks, r.Remarks...)
		if i > 0 {
			whole.add(r)
		}
	}
	if !all.OfOneLog() {
		whole.Collections, whole.CollectedNs = nil, nil
		for field := range reflect.TypeFor[heapsim.Summary]().Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "version" {
				whole.Summary.Unknown = append(whole.Summary.Unknown, name)
			}
		}
	}
	return &whole
}

func (r *Result) add(later *Result) {
	s, more := &r.Summary, &later.Summary
	s.Unknown = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Unknown, more.Unknown))))
	if s.Collector != more.Collector {
		s.Unknown = append(s.Unknown, "collector")
	}
	s.Outcome = more.Outcome
	s.MaxHeapBytes = max(s.MaxHeapBytes, more.MaxHeapBytes)
	s.MaxPauseNs = max(s.MaxPauseNs, more.MaxPauseNs)
	s.ElapsedNs += more.ElapsedNs
	s.PausedNs += more.PausedNs
	s.Pauses += more.Pauses
	s.AllocatedBytes += more.AllocatedBytes
	s.Scavenges += more.Scavenges
	s.Partials += more.Partials
	s.Globals += more.Globals
	s.Compactions += more.Compactions
	s.Percolates += more.Percolates
	s.CopiedBytes += more.CopiedBytes
	s.TenuredBytes += more.TenuredBytes
	r.Collections = sumIfKnown(r.Collections, later.Collections)
	r.CollectedNs = sumIfKnown(r.CollectedNs, later.CollectedNs)
}

func sumIfKnown[T uint64 | int64](a, b *T) *T {
	if a == nil || b == nil {
		return nil
	}
	return new(*a + *b)
}

// joinObjects writes two values that are JSON objects as one.
func joinObjects(first, second any) ([]byte, error) {
	var text bytes.Buffer
	out := json.NewEncoder(&text)
	out.SetEscapeHTML(false)
	if err := out.Encode(first); err != nil {
		return nil, err
	}
	text.Truncate(text.Len() - len("}\n"))
	seam := text.Len()
	if err := out.Encode(second); err != nil {
		return nil, err
	}
	text.Bytes()[seam] = ','
	return text.Bytes(), nil
}
