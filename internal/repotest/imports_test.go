package repotest

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// layer is a row of the table of packages in docs/architecture.md.
type layer struct {
	packages []string
	// imports are those that the row names. If it names none, it may import any row above, or nothing.
	imports  []string
	anyAbove bool
}

var backquoted = regexp.MustCompile("`([^`]+)`")

func names(cell string) (found []string) {
	for _, match := range backquoted.FindAllStringSubmatch(cell, -1) {
		found = append(found, strings.TrimSuffix(match[1], "/…"))
	}
	return found
}

func readLayers(t *testing.T) (layers []layer) {
	page, err := os.ReadFile(root + "/docs/architecture.md")
	require.NoError(t, err)
	_, table, _ := strings.Cut(string(page), "| Package | Job | Imports |\n")
	table, _, _ = strings.Cut(table, "\n\n")
	for _, row := range strings.Split(table, "\n")[1:] {
		cells := strings.Split(row, "|")
		layers = append(layers, layer{names(cells[1]), names(cells[3]), strings.Contains(cells[3], "above")})
	}
	require.NotEmpty(t, layers, "the table of packages is missing")
	return layers
}

// layerOf returns the row that names the package or its nearest parent, or -1.
func layerOf(layers []layer, name string) int {
	for {
		if i := slices.IndexFunc(layers, func(l layer) bool { return slices.Contains(l.packages, name) }); i >= 0 {
			return i
		}
		slash := strings.LastIndex(name, "/")
		if slash < 0 {
			return -1
		}
		name = name[:slash]
	}
}

// listPackages maps each package of the module to the other packages, outside the standard library, in the field named.
func listPackages(t *testing.T, field string) map[string][]string {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, module+"/...").Output()
	require.NoError(t, err)
	packages := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		var paths []string
		for _, path := range strings.Fields(line) {
			if first, _, _ := strings.Cut(path, "/"); path == module {
				paths = append(paths, "heapsim")
			} else if strings.Contains(first, ".") {
				paths = append(paths, strings.TrimPrefix(path, module+"/"))
			}
		}
		packages[paths[0]] = paths[1:]
	}
	return packages
}

func TestImportsFollowTheArchitecturePage(t *testing.T) {
	layers, deps := readLayers(t), listPackages(t, "Deps")
	for name, imports := range listPackages(t, "Imports") {
		own := layerOf(layers, name)
		if own < 0 {
			assert.Regexp(t, "^(internal|docs)/", name, "the table lacks this package")
			continue
		}
		for _, imported := range imports {
			row := layerOf(layers, imported)
			named := slices.ContainsFunc(layers[own].imports, func(n string) bool { return layerOf(layers, n) == row })
			assert.True(t, row < 0 || row == own || named || layers[own].anyAbove, "%s may not import %s", name, imported)
		}
		for _, dep := range deps[name] {
			assert.LessOrEqual(t, layerOf(layers, dep), own, "%s depends on %s, which is below it", name, dep)
		}
	}
}

// A program that embeds the simulator should not pay for plotting, terminals or a web server.
func TestTheLibraryStaysLight(t *testing.T) {
	light := regexp.MustCompile(`^(heapsim|hooks|heap|vm|collectors|verbose|workloads)(/|$)`)
	allowed := regexp.MustCompile(`^([^.]*$|github.com/agnivade/levenshtein$|go.yaml.in/yaml/|golang.org/x/text/)`)
	for name, deps := range listPackages(t, "Deps") {
		if light.MatchString(name) && !strings.HasSuffix(name, "test") {
			for _, dep := range deps {
				assert.Regexp(t, allowed, dep, "a dependency of %s", name)
			}
		}
	}
}
