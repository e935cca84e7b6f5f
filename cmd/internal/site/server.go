package site

import (
	"bytes"
	"cmp"
	"net"
	"net/http"
	"net/url"
	"path"
	"slices"
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/engine"
)

// runsAtOnce is one for each side of a comparison.
const runsAtOnce = 2

type server struct {
	collectors []heapsim.Collector // the caller's own
	files      map[string][]byte
	operations []engine.Operation
	turns      chan struct{}
}

// Handler serves the site, and runs its operations. It offers the given collectors beside the built-in ones.
func Handler(collectors []heapsim.Collector) (http.Handler, error) {
	files, err := makeFiles(true, collectors)
	if err != nil {
		return nil, err
	}
	s := &server{collectors: collectors, files: files, turns: make(chan struct{}, runsAtOnce)}
	for _, p := range programs() {
		s.operations = append(s.operations, p.operations...)
	}
	return s.handler(), nil
}

func (s *server) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{file...}", s.serveFile)
	for _, operation := range s.operations {
		answer := func(w http.ResponseWriter, r *http.Request) {
			reply := s.replyInTurn(operation, r)
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write(reply) // fails only if the browser has gone
		}
		mux.HandleFunc("GET /"+operation.Name, answer)
		mux.HandleFunc("POST /"+operation.Name, answer)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		problem := checkSource(r)
		if problem != "" {
			http.Error(w, problem, http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", contentPolicy+"; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		mux.ServeHTTP(w, r)
	})
}

// checkSource keeps other sites' pages from using the server through the user's browser. A link
// from anywhere may open a page, but only the pages may start runs.
func checkSource(r *http.Request) (problem string) {
	host := (&url.URL{Host: r.Host}).Hostname()
	if host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return "the playground answers only to localhost"
	}
	origin := r.Header.Get("Origin")
	otherOrigin := origin != "" && origin != "http://"+r.Host
	otherSite := !slices.Contains([]string{"", "same-origin", "none"}, r.Header.Get("Sec-Fetch-Site"))
	isPage := r.URL.Path == "/" || path.Ext(r.URL.Path) == ".html"
	if otherOrigin || otherSite && !isPage {
		return "the playground answers only to its own page"
	}
	return ""
}

func (s *server) serveFile(w http.ResponseWriter, r *http.Request) {
	name := cmp.Or(r.PathValue("file"), "index.html")
	content, found := s.files[name]
	if !found {
		http.NotFound(w, r)
		return
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

// replyInTurn ends early when the page no longer wants the answer.
func (s *server) replyInTurn(operation engine.Operation, r *http.Request) []byte {
	select {
	case s.turns <- struct{}{}:
		defer func() { <-s.turns }()
	case <-r.Context().Done():
		return engine.Refusal(r.Context().Err())
	}
	return operation.Reply(r.Context(), engine.Request{Query: r.URL.Query(), Body: r.Body, Collectors: s.collectors})
}
