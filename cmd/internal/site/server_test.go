package site

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/playground"
)

type answer struct {
	Refused string          `json:"refused"`
	Command string          `json:"command"`
	Summary heapsim.Summary `json:"summary"`
}

func handler(t *testing.T, own ...heapsim.Collector) http.Handler {
	t.Helper()
	h, err := Handler(own)
	require.NoError(t, err)
	return h
}

func ask(ctx context.Context, t *testing.T, h http.Handler, query string) (a answer) {
	t.Helper()
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequestWithContext(ctx, http.MethodGet, "http://localhost/run?"+query, nil))
	require.NoError(t, json.Unmarshal(w.Body.Bytes(), &a))
	return a
}

func TestARunEqualsItsCommandLine(t *testing.T) {
	const query = "workload=mixed&collector=gencon&heap=8m&nursery=1536k&live=1m&rate=256m&time=10ms"
	got := ask(t.Context(), t, handler(t), query)
	config := heapsim.Config{
		Collector: "gencon", Workload: "mixed:live=1m,rate=256m,total=16m",
		Options: []string{"-Xms8m", "-Xmx8m", "-Xmn1536k"}, StopAfter: 10 * time.Millisecond,
	}
	want, err := heapsim.Run(t.Context(), config)
	require.NoError(t, err)
	assert.Equal(t, answer{Command: config.CommandLine(), Summary: want.Summary}, got)
}

func TestARunWithMillionsOfRootsIsRefusedAtTheMemoryLimit(t *testing.T) {
	got := ask(t.Context(), t, handler(t), "workload=lifetimes&live=1g&heap=1g&work=1000&collector=nogc")
	assert.Contains(t, got.Refused, "512 MiB of host memory")
}

func TestARequestCanNameNoFileOrOption(t *testing.T) {
	file := filepath.Join(t.TempDir(), "w.yaml")
	require.NoError(t, os.WriteFile(file, []byte("secret"), 0o600))
	for query, want := range map[string]string{
		"workload=" + url.QueryEscape(file): "unknown workload",
		"workload=mixed:threads=9":          "unknown workload",
		"collector=gencon+-Xmx1t":           "several options",
		"live=1m,threads=9":                 "live must be a size",
		"heap=2g":                           "heap must be a size of up to",
		"time=1h":                           "time must be a duration",
		"heap=2m&nursery=8m":                "-Xmn",
	} {
		refused := ask(t.Context(), t, handler(t), query).Refused
		assert.Contains(t, refused, want, query)
		assert.NotContains(t, refused, "secret")
	}
}

func TestOnlyItsOwnPageMayAsk(t *testing.T) {
	for _, c := range []struct {
		host, header, value string
		want                int
	}{
		{"localhost:8080", "Origin", "http://localhost:8080", http.StatusOK},
		{"[::1]:8080", "Sec-Fetch-Site", "same-origin", http.StatusOK},
		{"rebound.example:8080", "Accept", "*/*", http.StatusForbidden},
		{"127.0.0.1:8080", "Origin", "http://other.example", http.StatusForbidden},
		{"127.0.0.1:8080", "Sec-Fetch-Site", "cross-site", http.StatusForbidden},
	} {
		r := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/run?time=1ms", nil)
		w := httptest.NewRecorder()
		r.Host = c.host
		r.Header.Set(c.header, c.value)
		handler(t).ServeHTTP(w, r)
		assert.Equal(t, c.want, w.Code, "%+v", c)
	}
}

func TestRunsEndWhenUnwantedOrTooLong(t *testing.T) {
	const long = "workload=hyperalloc&work=1000"
	s := &server{turns: make(chan struct{}, 1), operations: playground.Operations()}
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(50*time.Millisecond, cancel)
	assert.Contains(t, ask(ctx, t, s.handler(), long).Refused, "canceled")

	s.operations[0].TimeLimit = 50 * time.Millisecond
	assert.Contains(t, ask(t.Context(), t, s.handler(), long).Refused, "run it in a terminal: sim -workload hyperalloc")
}
