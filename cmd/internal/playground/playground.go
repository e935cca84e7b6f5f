// Package playground serves the page on which a student changes a run and sees the result.
package playground

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/report"
	"github.com/heapsim/heapsim/workloads"
)

// Each run is bounded in real time and memory, and only so many go on at once.
const (
	runTimeLimit   = 20 * time.Second
	runMemoryLimit = 512 << 20
	runsAtOnce     = 2 // one for each side
)

// policy lets the page run its own inline script and ask its own server, and nothing else.
const policy = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; connect-src 'self'; img-src data:; frame-ancestors 'none'"

type server struct {
	collectors []heapsim.Collector // the caller's own
	turns      chan struct{}
	timeLimit  time.Duration
}

// New returns the playground's handler. It offers the given collectors beside the built-in ones.
func New(collectors []heapsim.Collector) http.Handler {
	return (&server{collectors: collectors, turns: make(chan struct{}, runsAtOnce), timeLimit: runTimeLimit}).handler()
}

func (s *server) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.page)
	mux.HandleFunc("GET /run", s.run)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if problem := checkSource(r); problem != "" {
			http.Error(w, problem, http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		mux.ServeHTTP(w, r)
	})
}

// checkSource keeps other sites' pages from using the server through the user's browser. A link
// from anywhere may open the page, but only the page may start runs.
func checkSource(r *http.Request) (problem string) {
	host := (&url.URL{Host: r.Host}).Hostname()
	if host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return "the playground answers only to localhost"
	}
	origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	if origin != "" && origin != "http://"+r.Host || r.URL.Path != "/" && !slices.Contains([]string{"", "same-origin", "none"}, site) {
		return "the playground answers only to its own page"
	}
	return ""
}

func (s *server) page(w http.ResponseWriter, _ *http.Request) {
	type collector struct {
		Name    string `json:"name"`
		Summary string `json:"summary"`
	}
	var collectors []collector
	for _, c := range heapsim.Collectors(s.collectors...) {
		collectors = append(collectors, collector{c.Name, c.Summary})
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if err := report.WritePlayground(w, map[string]any{"collectors": collectors, "workloads": workloads.All()}); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func (s *server) run(w http.ResponseWriter, r *http.Request) {
	data, err := s.simulate(r.Context(), r.URL.Query())
	if err != nil {
		// A refusal is an ordinary answer: a student who drags a slider too far has made no error.
		data = map[string]string{"refused": err.Error()}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(data) // fails only if the browser has gone
}

// simulate ends early when ctx does, which is when the page no longer wants the result.
func (s *server) simulate(ctx context.Context, query url.Values) (any, error) {
	config, err := configure(query)
	if err != nil {
		return nil, err
	}
	config.Collectors = s.collectors
	command := config.CommandLine()
	config.HostMemoryLimit = runMemoryLimit
	sim, err := heapsim.Prepare(config)
	if err != nil {
		return nil, err
	}
	select {
	case s.turns <- struct{}{}:
		defer func() { <-s.turns }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, s.timeLimit)
	defer cancel()
	capture := report.Attach(sim, report.Quick)
	result, err := sim.Run(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("the run takes over %v here; shorten it, or run it in a terminal: %s", s.timeLimit, command)
	}
	if err != nil {
		return nil, err
	}
	data, err := capture.Data(result)
	if err != nil {
		return nil, err
	}
	data.Command = command
	data.Notes = append(result.Warnings, data.Notes...)
	return data, nil
}
