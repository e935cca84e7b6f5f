// Package reference finds, for tests, the material that is kept beside the repository in ../shared.
package reference

import (
	"os"
	"path/filepath"
	"testing"
)

// requiredVariable, if set, makes a test fail where it would skip. CI sets it.
const requiredVariable = "HEAPSIM_REQUIRE_REFERENCE"

// Path returns where a file or folder of ../shared is, given its name there, such as "reference/omr".
// It skips the test if that is absent.
func Path(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(moduleRoot(t), "..", "shared", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		Missing(t, "../shared/"+name)
	}
	return path
}

// Missing skips a test for lack of what it compares with. In CI it fails the test instead.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv(requiredVariable) != "" {
		t.Fatalf("%s is missing, and %s is set", what, requiredVariable)
	}
	t.Skipf("skipped: %s is missing", what)
}

func moduleRoot(t testing.TB) string {
	dir, err := os.Getwd()
	for err == nil && dir != filepath.Dir(dir) {
		if _, absent := os.Stat(filepath.Join(dir, "go.mod")); absent == nil {
			return dir
		}
		dir = filepath.Dir(dir)
	}
	t.Fatalf("the test does not run inside the module (%v)", err)
	return ""
}
