package playground

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/heapsim/heapsim"
)

// Each run is bounded in real time, and only so many go on at once.
const (
	runTimeLimit = 20 * time.Second
	runsAtOnce   = 2 // one for each side
)

// contentPolicy lets the page run its own inline script and ask its own server, and nothing else.
const contentPolicy = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; " +
	"connect-src 'self'; img-src data:; frame-ancestors 'none'"

type server struct {
	collectors []heapsim.Collector // the caller's own
	turns      chan struct{}
	timeLimit  time.Duration
}

// New returns the playground's handler. It offers the given collectors beside the built-in ones.
func New(collectors []heapsim.Collector) http.Handler {
	s := &server{collectors: collectors, turns: make(chan struct{}, runsAtOnce), timeLimit: runTimeLimit}
	return s.handler()
}

func (s *server) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.page)
	mux.HandleFunc("GET /run", s.run)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		problem := checkSource(r)
		if problem != "" {
			http.Error(w, problem, http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", contentPolicy)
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
	origin := r.Header.Get("Origin")
	otherOrigin := origin != "" && origin != "http://"+r.Host
	otherSite := !slices.Contains([]string{"", "same-origin", "none"}, r.Header.Get("Sec-Fetch-Site"))
	if otherOrigin || otherSite && r.URL.Path != "/" {
		return "the playground answers only to its own page"
	}
	return ""
}

func (s *server) page(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if err := WritePage(w, s.collectors); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func (s *server) run(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	answer := s.simulateInTurn(r.Context(), r.URL.Query())
	_ = json.NewEncoder(w).Encode(answer) // fails only if the browser has gone
}

// simulateInTurn ends early when ctx does, which is when the page no longer wants the result.
func (s *server) simulateInTurn(ctx context.Context, query url.Values) Answer {
	select {
	case s.turns <- struct{}{}:
		defer func() { <-s.turns }()
	case <-ctx.Done():
		return refuse(ctx.Err())
	}
	ctx, cancel := context.WithTimeoutCause(ctx, s.timeLimit, fmt.Errorf("the run takes over %v here", s.timeLimit))
	defer cancel()
	return Simulate(ctx, query, s.collectors)
}
