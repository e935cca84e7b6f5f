package verbose_test

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/verbose"
)

const (
	us = int64(time.Microsecond)
	ms = int64(time.Millisecond)
)

var startDate = time.Date(2024, time.March, 5, 23, 59, 59, 0, time.UTC)

func initialized(policy string) *hooks.Initialized {
	return &hooks.Initialized{GCPolicy: "-Xgcpolicy:" + policy, StartDate: startDate.UnixMilli(), MaxHeapSize: 8 << 20,
		GCThreads: 2, NumCPUs: 4}
}

// write returns the whole log of some events.
func write(t require.TestingT, opts verbose.Options, events ...hooks.Event) string {
	h := hooks.New()
	var out strings.Builder
	log := verbose.Attach(h, &out, opts)
	for _, e := range events {
		h.Dispatch(e)
	}
	require.NoError(t, log.Close())
	return out.String()
}

// stanzas returns what an XML log holds between its initialized stanza and its
// footer, after a newline so that the expected text can start on a line of its own.
// Current-format dates are shortened to @.
func stanzas(t require.TestingT, opts verbose.Options, policy string, events ...hooks.Event) string {
	log := write(t, opts, append([]hooks.Event{initialized(policy)}, events...)...)
	attributesOf(t, log)
	_, body, _ := strings.Cut(log, "</initialized>\n")
	body, _, _ = strings.Cut(body, "</verbosegc>")
	return strings.ReplaceAll(body, "2024-03-05T23:59:59.000", "@")
}

// attributesOf requires a well-formed document, and returns the values in it by "element/attribute".
func attributesOf(t require.TestingT, log string) map[string][]string {
	values := map[string][]string{}
	decoder := xml.NewDecoder(strings.NewReader(log))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return values
		}
		require.NoError(t, err)
		if element, ok := token.(xml.StartElement); ok {
			values[element.Name.Local] = append(values[element.Name.Local], "")
			for _, a := range element.Attr {
				key := element.Name.Local + "/" + a.Name.Local
				values[key] = append(values[key], a.Value)
			}
		}
	}
}

func flatHeap(free uint64) hooks.CommonData {
	return hooks.CommonData{TenureFreeBytes: free, TenureTotalBytes: 1000}
}
