// Package costfile reads and writes the cost model as text.
//
// The file is YAML: a version, then any of the constants, each as a time such as 33ns.
package costfile

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"go.yaml.in/yaml/v3"

	"github.com/heapsim/heapsim/internal/suggest"
	"github.com/heapsim/heapsim/internal/textfile"
	"github.com/heapsim/heapsim/internal/yamltext"
	"github.com/heapsim/heapsim/vm"
)

const (
	version = "2"
	// longestFile is in bytes, some fifty times the whole model with its comments.
	longestFile = 256 << 10
	// mostTimesPreset bounds each constant, so that its product with a count cannot overflow.
	mostTimesPreset = 10_000
)

// constant is one field of a [vm.Costs].
type constant struct {
	name     string
	value    *vm.Cost
	standard vm.Cost // the default
	most     vm.Cost
	comment  string
}

func constants(costs *vm.Costs) []constant {
	var all []constant
	defaults, omr := reflect.ValueOf(vm.DefaultCosts()), reflect.ValueOf(vm.OMRCosts())
	for field, value := range reflect.ValueOf(costs).Elem().Fields() {
		standard := vm.Cost(defaults.FieldByIndex(field.Index).Int())
		all = append(all, constant{
			name:     strings.ToLower(field.Name[:1]) + field.Name[1:],
			value:    value.Addr().Interface().(*vm.Cost),
			standard: standard,
			most:     mostTimesPreset * max(standard, vm.Cost(omr.FieldByIndex(field.Index).Int())),
			comment:  field.Tag.Get("basis") + ", per " + field.Tag.Get("per"),
		})
	}
	return all
}

// Preset returns the model of that name, in any case.
func Preset(name string) (costs vm.Costs, found bool) {
	switch strings.ToLower(name) {
	case "openj9":
		return vm.DefaultCosts(), true
	case "omr":
		return vm.OMRCosts(), true
	}
	return costs, false
}

// Write prints the whole model, in the form that Read takes.
func Write(w io.Writer, costs vm.Costs) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "# The cost model. Change or drop any line, and pass the file to -costs.")
	fmt.Fprintln(out, "version:", version)
	for _, c := range constants(&costs) {
		fmt.Fprintf(out, "%s: %s\t# %s\n", c.name, format(*c.value), c.comment)
	}
	return out.Flush()
}

// Changes lists the constants that differ from the default, each as name=time.
func Changes(costs vm.Costs) []string {
	var changes []string
	for _, c := range constants(&costs) {
		if *c.value != c.standard {
			changes = append(changes, c.name+"="+format(*c.value))
		}
	}
	return changes
}

// Over returns base with each constant that changed has set to something other than its default.
func Over(base, changed vm.Costs) vm.Costs {
	under := constants(&base)
	for i, c := range constants(&changed) {
		if *c.value != c.standard {
			*under[i].value = *c.value
		}
	}
	return base
}

// Check refuses a model with a constant out of range.
func Check(costs vm.Costs) error {
	for _, c := range constants(&costs) {
		if err := c.check(float64(*c.value)); err != nil {
			return err
		}
	}
	return nil
}

func (c constant) check(picoseconds float64) error {
	if picoseconds < 0 || picoseconds > float64(c.most) {
		return fmt.Errorf("%s must be from 0 to %s", c.name, format(c.most))
	}
	return nil
}

// Set changes the constant of that name, in any case, to a time such as 1.5ns.
func Set(costs *vm.Costs, name, time string) error {
	c, err := suggest.Find("cost", name, constants(costs), func(c constant) string { return c.name })
	if err != nil {
		return fmt.Errorf(`%w ("sim costs" lists them)`, err)
	}
	return c.set(time)
}

var (
	timePattern = regexp.MustCompile(`^([0-9]+(?:\.[0-9]+)?) ?(ps|ns|us|ms|s)$`)
	// timeUnits rise by a thousand each.
	timeUnits = []string{"ps", "ns", "us", "ms", "s"}
)

func (c constant) set(time string) error {
	if time == "0" {
		time = "0ps"
	}
	match := timePattern.FindStringSubmatch(strings.ReplaceAll(strings.ToLower(time), "µ", "u"))
	if match == nil {
		return fmt.Errorf("%s: %.40q is not a time such as 130ps, 33ns, 1.5us or 2ms", c.name, time)
	}
	// Shifting by the exponent is exact, where multiplying is not. Too large a number comes as +Inf.
	exponent := 3 * slices.Index(timeUnits, match[2])
	picoseconds, _ := strconv.ParseFloat(match[1]+"e"+strconv.Itoa(exponent), 64)
	if err := c.check(picoseconds); err != nil {
		return err
	}
	if float64(vm.Cost(picoseconds)) != picoseconds {
		return fmt.Errorf("%s: %s is not a whole number of picoseconds", c.name, time)
	}
	*c.value = vm.Cost(picoseconds)
	return nil
}

func format(c vm.Cost) string {
	unit := 0
	for c != 0 && c%1000 == 0 && timeUnits[unit] != "ms" {
		c /= 1000
		unit++
	}
	return strconv.FormatInt(int64(c), 10) + timeUnits[unit]
}

// Read changes the constants that the file names. Its errors start with the given file name.
func Read(costs *vm.Costs, name string, file io.Reader) error {
	text, err := readText(file)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	entries, line, err := parseMapping(text)
	if err != nil {
		return fmt.Errorf("%s:%d: %w", name, line, err)
	}
	seen := map[string]bool{}
	var fileVersion string
	for pair := range slices.Chunk(entries, 2) {
		key, value := strings.ToLower(pair[0].Value), pair[1].Value
		switch {
		case seen[key]:
			err = fmt.Errorf("%s is given twice", pair[0].Value)
		case key != "version":
			err = Set(costs, pair[0].Value, value)
		case value != version && value != firstVersion:
			err = fmt.Errorf("version %.20q is not one that this program reads: it reads %s and %s", value, firstVersion, version)
		default:
			fileVersion = value
		}
		if err != nil {
			return fmt.Errorf("%s:%d: %w", name, pair[0].Line, err)
		}
		seen[key] = true
	}
	if fileVersion == "" {
		return fmt.Errorf("%s: the line \"version: %s\" is missing", name, version)
	}
	if fileVersion == firstVersion {
		migrate(costs, seen)
	}
	return nil
}

func readText(file io.Reader) ([]byte, error) {
	plain, err := textfile.NewReader(file)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(plain, longestFile+1))
	if err != nil {
		return nil, err
	}
	if len(text) > longestFile {
		return nil, fmt.Errorf("a cost file cannot be over %d KiB", longestFile>>10)
	}
	return text, nil
}

// parseMapping returns the keys and values of the file in turn, or else the line that is at fault.
func parseMapping(text []byte) (entries []*yaml.Node, line int, err error) {
	documents, err := yamltext.Documents(text)
	if syntax, bad := errors.AsType[*yamltext.SyntaxError](err); bad {
		return nil, syntax.Line, err
	}
	notAList := errors.New(`want one list of "name: time" lines, as "sim costs" prints`)
	switch {
	case len(documents) == 0:
		return nil, 1, notAList
	case len(documents) > 1:
		return nil, documents[1].Line, notAList
	case documents[0].Content[0].Kind != yaml.MappingNode:
		return nil, documents[0].Content[0].Line, notAList
	}
	return documents[0].Content[0].Content, 0, nil
}
