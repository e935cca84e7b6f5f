package site

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const programsPath = "github.com/heapsim/heapsim/cmd/site/"

// marker shows that a folder holds a site. Its name also tells GitHub Pages to serve the files as they are.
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
	files[marker] = []byte(markerText)
	if files["site/web/wasm_exec.js"], err = goRuntimeScript(ctx); err != nil {
		return err
	}
	for _, p := range programs() {
		if files[p.file()], err = p.compile(ctx); err != nil {
			return err
		}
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

// checkFolder refuses a folder in which the site could overwrite someone's own files.
func checkFolder(folder string) error {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("-out: %w", err)
	}
	mark, _ := os.ReadFile(filepath.Join(folder, marker)) // a folder without one is no site
	if len(entries) > 0 && string(mark) != markerText {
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
	zip := gzip.NewWriter(&packed)
	_, err = zip.Write(code)
	err = errors.Join(err, zip.Close())
	return packed.Bytes(), err
}
