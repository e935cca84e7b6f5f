package repotest

import (
	"archive/zip"
	"bytes"
	"go/types"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"

	"github.com/heapsim/heapsim/internal/reference"
)

// checkOut returns a folder that holds the source of a commit.
func checkOut(t *testing.T, commit string) string {
	git := exec.CommandContext(t.Context(), "git", "archive", "--format=zip", commit)
	git.Dir = root
	archive, err := git.Output()
	if err != nil {
		reference.Missing(t, "commit "+commit+" in the git history")
	}
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, files))
	return dir
}

// loadTypes returns the type information of every package of the module in dir.
func loadTypes(t *testing.T, dir string) []*types.Package {
	// Asking for the syntax has all of it checked from source, which is quicker than compiling the release.
	const mode = packages.NeedName | packages.NeedTypes | packages.NeedSyntax | packages.NeedImports | packages.NeedDeps
	config := &packages.Config{Dir: dir, Mode: mode}
	loaded, err := packages.Load(config, "./...")
	require.NoError(t, err)
	var all []*types.Package
	for _, p := range loaded {
		require.Empty(t, p.Errors, p.PkgPath)
		all = append(all, p.Types)
	}
	return all
}

func public(all []*types.Package) *apidiff.Module {
	isPrivate := func(p *types.Package) bool {
		return p.Name() == "main" || slices.Contains(strings.Split(p.Path(), "/"), "internal")
	}
	return &apidiff.Module{Path: module, Packages: slices.DeleteFunc(slices.Clone(all), isPrivate)}
}

func incompatible(report apidiff.Report) (messages []string) {
	for _, change := range report.Changes {
		if !change.Compatible {
			messages = append(messages, change.Message)
		}
	}
	return messages
}

// aliased are the internal types that public packages offer through aliases, which apidiff does not look into.
var aliased = map[string][]string{
	"collectors/internal/global":   {"Settings", "Sizing", "LOA", "Compaction", "ConcurrentMark"},
	"collectors/internal/scavenge": {"Settings", "Strategy"},
}

func TestTheReleasedGoAPIStillCompiles(t *testing.T) {
	before, now := loadTypes(t, checkOut(t, release)), loadTypes(t, root)
	require.Greater(t, len(public(before).Packages), 20)
	assert.Empty(t, incompatible(apidiff.ModuleChanges(public(before), public(now))))

	for path, names := range aliased {
		isIt := func(p *types.Package) bool { return p.Path() == module+"/"+path }
		changes := apidiff.Changes(before[slices.IndexFunc(before, isIt)], now[slices.IndexFunc(now, isIt)])
		for _, message := range incompatible(changes) {
			changed := message[:strings.IndexAny(message, ".:")]
			assert.NotContains(t, names, changed, "%s: %s", path, message)
		}
	}
}
