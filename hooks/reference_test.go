package hooks_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/internal/table"
)

const (
	pagePath = "../docs/hooks.md"
	marker   = "<!-- The rest is written by go generate ./hooks -->\n"
)

var updatePage = flag.Bool("update", false, "rewrite "+pagePath)

func TestReferencePage(t *testing.T) {
	saved, err := os.ReadFile(pagePath)
	require.NoError(t, err)
	page := strings.ReplaceAll(string(saved), "\r\n", "\n")
	introduction, _, _ := strings.Cut(page, marker)
	want := introduction + marker + reference()
	if *updatePage {
		require.NoError(t, os.WriteFile(pagePath, []byte(want), 0o644))
		return
	}
	assert.Equal(t, want, page, "run go generate ./hooks")
}

func reference() string {
	var page strings.Builder
	page.WriteString("\n## Index\n\n| Hook | Collectors | Scenario |\n|---|---|---|\n")
	for _, area := range table.Areas() {
		fmt.Fprintf(&page, "| **%s** | | |\n", area.Title)
		for _, info := range infosOf(area) {
			fmt.Fprintf(&page, "| %s | %s | %s |\n", link(info.Short), collectors(info), scenarioOf(info))
		}
	}
	structs := map[string][]hooks.Field{}
	for _, area := range table.Areas() {
		fmt.Fprintf(&page, "\n## %s\n", area.Title)
		for _, info := range infosOf(area) {
			describeHook(&page, info)
			collectStructs(structs, info.Fields)
		}
	}
	page.WriteString("\n## Shared structures\n")
	for _, s := range table.Structs() {
		fmt.Fprintf(&page, "\n### %s\n\n`%s` %s\n", s.Name, s.Name, s.Doc)
		describeFields(&page, structs[s.Name])
	}
	describeEnumerations(&page)
	return page.String()
}

func infosOf(area table.Area) (infos []hooks.Info) {
	for _, e := range area.Events {
		id, _ := hooks.Lookup(e.Name)
		infos = append(infos, id.Info())
	}
	return infos
}

func link(heading string) string { return fmt.Sprintf("[%s](#%s)", heading, strings.ToLower(heading)) }

func collectors(info hooks.Info) string {
	if len(info.Policies) == len(table.Policies()) {
		return "all"
	}
	return strings.Join(info.Policies, ", ")
}

func scenarioOf(info hooks.Info) string {
	for _, s := range heapsim.Scenarios() {
		if slices.Contains(s.Hooks, info.Short) {
			return "`" + s.Name + "`"
		}
	}
	return "none"
}

func describeHook(page *strings.Builder, info hooks.Info) {
	fmt.Fprintf(page, "\n### %s\n\nFires %s.", info.Short, info.When)
	if start, ok := hooks.Lookup(info.Closes); ok {
		fmt.Fprintf(page, " Closes %s.", link(start.Info().Short))
	}
	if info.Dormant {
		page.WriteString(" **Upstream never fires it.**")
	}
	if info.Chatty {
		page.WriteString(" Recorded only on request.")
	}
	fmt.Fprintf(page, "\n\n`%s`, event %d of `%s.hdf`; `hooks.%s` in Go. Collectors: %s. Scenario: %s.\n",
		info.Name, info.Number, info.Interface, info.GoName, collectors(info), scenarioOf(info))
	describeFields(page, info.Fields)
}

func describeFields(page *strings.Builder, fields []hooks.Field) {
	page.WriteString("\n| Field | Type or unit | Meaning |\n|---|---|---|\n")
	for _, f := range fields {
		kind, meaning := f.Type, f.Doc
		_, isEnumeration := enumerations[f.Type]
		switch {
		case f.Unit != "":
			kind = f.Unit
		case f.Fields != nil || isEnumeration:
			kind = link(f.Type)
		}
		if f.Extension {
			meaning += " (extension)"
		}
		if f.Zero {
			meaning += " (always zero)"
		}
		fmt.Fprintf(page, "| `%s` | %s | %s |\n", f.Name, kind, meaning)
	}
}

func collectStructs(structs map[string][]hooks.Field, fields []hooks.Field) {
	for _, f := range fields {
		if f.Fields != nil {
			structs[f.Type] = f.Fields
			collectStructs(structs, f.Fields)
		}
	}
}

func values[T ~uint32](text func(T) string) string {
	var list []string
	for v := range T(32) {
		if words := text(v); words != "unknown" {
			list = append(list, fmt.Sprintf("%d %s", v, words))
		}
	}
	return strings.Join(list, "; ") + "."
}

func resizeReasons(kind hooks.ResizeType) string {
	return fmt.Sprintf("- For %s: %s\n", kind, values(func(r hooks.ResizeReason) string { return r.Text(kind) }))
}

var enumerations = map[string]string{
	"AbortReason":        values(hooks.AbortReason.String),
	"CardCleaningReason": values(hooks.CardCleaningReason.String),
	"CompactPrevented":   values(hooks.CompactPrevented.String),
	"CompactReason":      values(hooks.CompactReason.String),
	"ConcurrentState":    values(hooks.ConcurrentState.String),
	"CycleType":          values(hooks.CycleType.String),
	"ExcessiveLevel":     values(hooks.ExcessiveLevel.String),
	"FixHeapReason":      values(hooks.FixHeapReason.String),
	"GCCode":             values(hooks.GCCode.String),
	"KickoffReason":      values(hooks.KickoffReason.String),
	"LanguageReason":     values(hooks.LanguageReason.String),
	"MarkCompactReason":  values(hooks.MarkCompactReason.String),
	"MetronomeReason":    values(hooks.MetronomeReason.String),
	"PercolateReason":    values(hooks.PercolateReason.String),
	"Placement":          values(hooks.Placement.String),
	"ResizeType":         values(hooks.ResizeType.String),
	"ResizeReason": strings.TrimSpace(resizeReasons(hooks.ResizeExpand) + resizeReasons(hooks.ResizeContract) +
		strings.Replace(resizeReasons(hooks.ResizeLOAExpand), "loa expand", "the large object area", 1) +
		resizeReasons(hooks.ResizeReleaseFreePages)),
	"ScanClassesMode":       values(hooks.ScanClassesMode.String),
	"SubSpace":              values(hooks.SubSpace.String),
	"SweepCompletionReason": values(hooks.SweepCompletionReason.String),
	"Termination":           values(hooks.Termination.String),
}

func describeEnumerations(page *strings.Builder) {
	page.WriteString("\n## Enumerations\n")
	for _, name := range slices.Sorted(maps.Keys(enumerations)) {
		fmt.Fprintf(page, "\n### %s\n\n%s\n", name, enumerations[name])
	}
}

func TestEveryEnumerationIsOnThePage(t *testing.T) {
	plain := []string{"uint64", "int64", "float64", "bool", "string", "[]string", "Flag", "Address", "ThreadID"}
	var check func([]hooks.Field)
	check = func(fields []hooks.Field) {
		for _, f := range fields {
			check(f.Fields)
			if f.Fields == nil && !slices.Contains(plain, f.Type) {
				assert.Contains(t, enumerations, f.Type)
			}
		}
	}
	for _, info := range hooks.Catalogue() {
		check(info.Fields)
	}
}
