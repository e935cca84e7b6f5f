package cli

import (
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/units"
)

// A command that ends within progressDelay shows no progress at all.
const (
	progressDelay    = time.Second
	progressInterval = 200 * time.Millisecond
)

// statusLine is a line of the terminal that is written over, and wiped before any other output.
// Its methods do nothing on nil, and are safe for concurrent use.
type statusLine struct {
	terminal *os.File

	mu    sync.Mutex
	shown int // its length
}

func (a *app) findTerminal() {
	if !a.stderr.isTerminal() {
		return
	}
	a.status = &statusLine{terminal: a.stderr.file}
	a.stderr.status = a.status
	if a.stdout.isTerminal() {
		a.stdout.status = a.status
	}
}

func (s *statusLine) show(text string) {
	if s == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if text == "" && s.shown == 0 {
		return
	}
	line, wipe := []rune(text), s.shown+len("^C")
	if width, _, err := term.GetSize(int(s.terminal.Fd())); err == nil && width > 0 {
		line, wipe = line[:min(len(line), width-1)], min(wipe, width-1) // a line that wraps cannot be wiped
	}
	// Spaces wipe the old text on terminals that know no escape codes, too.
	fmt.Fprintf(s.terminal, "\r%*s\r%s", wipe, "", string(line))
	s.shown = len(line)
}

func (s *statusLine) clear() { s.show("") }

// follow shows how far a run has come.
func (s *statusLine) follow(h *hooks.Hooks) {
	if s == nil {
		return
	}
	due := time.Now().Add(progressDelay)
	h.SubscribeIDs(func(e hooks.Event) {
		if now := time.Now(); now.After(due) {
			due = now.Add(progressInterval)
			s.show(fmt.Sprintf("%s allocated in %s of virtual time (Ctrl-C stops, and closes the logs)",
				units.FormatSize(e.At().Allocated), units.FormatDuration(e.At().Time)))
		}
	}, hooks.IDCacheRefreshed, hooks.IDGCCycleEnd)
}
