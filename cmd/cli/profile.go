package cli

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/pkg/profile"
)

// profiler is the flag -profile. The library ignores a failed write, so it writes in a scratch
// folder, and the profile takes its place only when it is known to be whole.
type profiler struct {
	kind    string
	out     *output
	scratch string
	running interface{ Stop() }
}

func (p *profiler) declare(f *flags) {
	f.choice(&p.kind, "profile", "Profile the simulator itself, into cpu.pprof or mem.pprof: `KIND` is cpu or mem", "cpu", "mem")
}

// plan names the output and makes the scratch folder, before any file is opened. Call cleanUp after it.
func (p *profiler) plan(s *files) (err error) {
	if p.kind == "" {
		return nil
	}
	p.out = s.add("-profile", p.kind+".pprof")
	p.out.isDocument = true
	p.scratch, err = os.MkdirTemp("", "sim-profile")
	if err != nil {
		return fmt.Errorf("-profile: %w", err)
	}
	return nil
}

func (p *profiler) start() {
	if p.kind == "" {
		return
	}
	mode := profile.CPUProfile
	if p.kind == "mem" {
		mode = profile.MemProfile
	}
	p.running = profile.Start(mode, profile.ProfilePath(p.scratch), profile.NoShutdownHook, profile.Quiet)
}

// stop saves the profile, and tells people how to read it.
func (p *profiler) stop(people io.Writer) error {
	if p.running == nil {
		return nil
	}
	p.running.Stop()
	data, err := os.ReadFile(filepath.Join(p.scratch, p.out.path))
	if err == nil {
		err = checkGzip(data)
	}
	if err != nil {
		return fmt.Errorf("-profile: the profile could not be written whole in %s: %w", os.TempDir(), err)
	}
	if err := p.out.replace(data); err != nil {
		return err
	}
	fmt.Fprintln(people, "sim: read the profile with: go tool pprof", p.out.path)
	return nil
}

func (p *profiler) cleanUp() {
	_ = os.RemoveAll(p.scratch) // the system clears its temporary files in the end
}

func checkGzip(data []byte) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, unzipped)
	return err
}
