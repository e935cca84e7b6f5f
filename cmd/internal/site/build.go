package site

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const programsPath = "github.com/heapsim/heapsim/cmd/site/"

// marker lists the files of the site that a folder holds. Its name also tells GitHub Pages to serve the files as they are.
const (
	marker     = ".nojekyll"
	markerText = "Built by heapsim's cmd/site.\n"
)

// Build writes the static site into a folder. It needs the go command, and runs in a checkout.
func Build(ctx context.Context, folder string) error {
	if err := checkFolder(folder); err != nil {
		return err
	}
	files, err := makeFiles(false, nil)
	if err != nil {
		return err
	}
	if files["site/web/wasm_exec.js"], err = goRuntimeScript(ctx); err != nil {
		return err
	}
	for _, p := range programs() {
		if files[p.file()], err = p.compile(ctx); err != nil {
			return err
		}
	}
	return writeSite(folder, files)
}

// writeSite replaces the files of an earlier site, and leaves alone those that someone has put beside them.
func writeSite(folder string, files map[string][]byte) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	for _, name := range filesOfSite(folder) {
		if err := os.Remove(filepath.Join(folder, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	// The marker comes first, so that a build that is cut short can be run again.
	list := markerText + strings.Join(slices.Sorted(maps.Keys(files)), "\n") + "\n"
	if err := os.WriteFile(filepath.Join(folder, marker), []byte(list), 0o644); err != nil {
		return err
	}
	for name, content := range files {
		path := filepath.Join(folder, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// filesOfSite lists what an earlier build wrote into a folder. It is empty if the folder holds no site.
func filesOfSite(folder string) []string {
	mark, _ := os.ReadFile(filepath.Join(folder, marker)) // a folder without one is no site
	list, isSite := strings.CutPrefix(string(mark), markerText)
	if !isSite {
		return nil
	}
	return slices.DeleteFunc(strings.Split(list, "\n"), func(name string) bool { return !filepath.IsLocal(name) })
}

// checkFolder refuses a folder in which the site could overwrite someone's own files.
func checkFolder(folder string) error {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("-out: %w", err)
	}
	if len(entries) > 0 && len(filesOfSite(folder)) == 0 {
		return fmt.Errorf("-out %s holds other files: name a new or an empty folder", folder)
	}
	return nil
}

// goRuntimeScript is the script that starts Go in a browser. It must be that of the compiler in use.
func goRuntimeScript(ctx context.Context) ([]byte, error) {
	root, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("the site is built with the go command: %w", err)
	}
	return os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js"))
}

// compile returns the program gzipped, since a plain file server would send it as it is.
func (p program) compile(ctx context.Context) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "heapsim-site")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // a temporary folder that stays does no harm
	file := filepath.Join(scratch, p.name)
	build := exec.CommandContext(ctx, "go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", file, programsPath+p.name)
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("compiling the %s, which needs a checkout of heapsim: %w\n%s", p.name, err, output)
	}
	code, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	zip, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // fails only for a bad level
	_, err = zip.Write(code)
	err = errors.Join(err, zip.Close())
	return packed.Bytes(), err
}
