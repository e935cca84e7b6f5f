package bench

import (
	"encoding/csv"
	"fmt"
	"io"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"

	"github.com/heapsim/heapsim/internal/printable"
)

// Results are the runs of an experiment, in its order.
type Results struct {
	Rows []Row
	// Planned counts the runs of the whole experiment, of which a shard has only some.
	Planned int
	// Resumed counts those that a sweep found done, and did not run again.
	Resumed int
	// MinHeaps is what 1x meant for each workload, if any heap was a multiple.
	MinHeaps map[string]uint64
}

// The files of a sweep, but for the plots.
const (
	ResultsName = "results.csv"
	PageName    = "index.html"
	summaryName = "summary.csv"
	tableName   = "summary.txt"
	// plotsFolder has a numbered folder of plots for each workload, if there are several.
	plotsFolder = "by-workload"
)

var plotFormats = []string{"svg", "png"}

// ownNames lists what a sweep may write in its folder, beside the manifest.
func ownNames() []string {
	names := []string{ResultsName, summaryName, tableName, PageName, runsFolder, shardsFolder, plotsFolder}
	for _, plot := range plotNames {
		for _, format := range plotFormats {
			names = append(names, plot+"."+format)
		}
	}
	return names
}

type file struct {
	name  string
	write func(io.Writer) error
}

func (r *Results) files() []file {
	files := []file{{ResultsName, r.WriteCSV}}
	if len(r.Rows) < r.Planned {
		return files
	}
	files = append(files,
		file{summaryName, r.writeSummaryCSV}, file{tableName, r.WriteTable}, file{PageName, r.WriteHTML})
	parts := r.byWorkload()
	if len(parts) == 1 {
		return append(files, r.plotFiles("")...)
	}
	for i, part := range parts {
		files = append(files, part.plotFiles(filepath.Join(plotsFolder, strconv.Itoa(i+1)))...)
	}
	return files
}

func (r *Results) plotFiles(dir string) (files []file) {
	for _, p := range plotsOf(groupsOf(r.Rows)) {
		for _, format := range plotFormats {
			write := func(w io.Writer) error { return p.Write(w, format, plotWidth, plotHeight) }
			files = append(files, file{filepath.Join(dir, p.name+"."+format), write})
		}
	}
	return files
}

// WriteCSV writes a line for each run. The columns have the names of Row's fields in JSON.
func (r *Results) WriteCSV(w io.Writer) error {
	var fields []reflect.StructField
	var header []string
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Row]()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name != "" {
			fields = append(fields, field)
			header = append(header, name)
		}
	}
	lines := [][]string{append(header, "formatVersion")}
	for _, row := range r.Rows {
		row.Metrics = row.withShutdown()
		var line []string
		for _, field := range fields {
			value, _ := reflect.ValueOf(row).FieldByIndexErr(field.Index) // a part that is nil gives no value
			line = append(line, cell(reflect.Indirect(value)))
		}
		lines = append(lines, append(line, strconv.Itoa(formatVersion)))
	}
	return csv.NewWriter(w).WriteAll(lines)
}

func cell(value reflect.Value) string {
	switch value.Kind() {
	case reflect.Invalid:
		return ""
	case reflect.String, reflect.Struct:
		return printable.Cell(fmt.Sprint(value))
	case reflect.Float64:
		return number(value.Float())
	default:
		return fmt.Sprint(value)
	}
}

// rounded keeps seven figures, which hides the last bits in which gonum's sums differ between CPUs.
func rounded(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 7, 64), 64) // it reads what it wrote
	return x
}

func number(x float64) string { return strconv.FormatFloat(rounded(x), 'f', -1, 64) }
