package lessons

import (
	"fmt"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/heapsim/heapsim/internal/units"
)

// Activity is one run, or two side by side, that a student steers with a few controls.
type Activity struct {
	// Task tells the student what to do.
	Task     string
	Runs     []Run
	Controls []Control
	// Figures name what stands beside the controls.
	Figures []string
}

// Run is a command of sim, in whose Args each $name stands for the setting of that control.
type Run struct{ Label, Args string }

// Control is a slider, or a list if it has Options. It has one of the five kinds of stops.
type Control struct {
	Name, Label, Start string

	Sizes, Numbers, Shares []string
	Spelt                  []Stop `yaml:"stops"`
	Options                []Stop
	// Unit follows each of the Numbers.
	Unit string
}

// Stop is a position of a control.
type Stop struct {
	// Value is how the address spells it.
	Value string `json:"value"`
	Label string `json:"label"`
	// Args takes the place of the control's name in a command.
	Args string `json:"-"`
}

// Settings have the Value of each control, by its name.
type Settings map[string]string

// Stops lists the control's positions. A slider's rise.
func (c Control) Stops() []Stop {
	stops := slices.Concat(c.Spelt, c.Options)
	for _, value := range c.Sizes {
		bytes, _ := units.ParseSize(value) // the tests run every stop
		stops = append(stops, Stop{value, formatSize(float64(bytes)), value})
	}
	for _, value := range c.Numbers {
		stops = append(stops, Stop{value, value + c.Unit, value})
	}
	for _, value := range c.Shares {
		share, _ := strconv.ParseFloat(value, 64)
		stops = append(stops, Stop{value, formatShare(share), value})
	}
	return stops
}

// Position is the index of a value among the stops, or -1.
func (c Control) Position(value string) int {
	return slices.IndexFunc(c.Stops(), func(s Stop) bool { return s.Value == value })
}

func (c Control) stop(settings Settings) Stop { return c.Stops()[c.Position(settings[c.Name])] }

// Control returns the control of that name, which the activity must have.
func (a Activity) Control(name string) Control {
	return a.Controls[slices.IndexFunc(a.Controls, func(c Control) bool { return c.Name == name })]
}

// Start gives the settings that a student finds.
func (a Activity) Start() Settings {
	settings := Settings{}
	for _, c := range a.Controls {
		settings[c.Name] = c.Start
	}
	return settings
}

// read takes the settings from a query. Only a stop is taken, so no request can name a file or an option.
func (a Activity) read(query url.Values) (Settings, error) {
	settings := a.Start()
	for _, c := range a.Controls {
		if !query.Has(c.Name) {
			continue
		}
		settings[c.Name] = query.Get(c.Name)
		if c.Position(settings[c.Name]) < 0 {
			var values []string
			for _, stop := range c.Stops() {
				values = append(values, stop.Value)
			}
			return nil, fmt.Errorf("the address has %s=%.40q, and here it can be %s", c.Name, settings[c.Name], strings.Join(values, ", "))
		}
	}
	return settings, nil
}

// Args returns the arguments of sim for each run.
func (a Activity) Args(settings Settings) [][]string {
	var all [][]string
	for _, run := range a.Runs {
		line := os.Expand(run.Args, func(name string) string { return a.Control(name).stop(settings).Args })
		all = append(all, strings.Fields(line))
	}
	return all
}

// Describe gives the settings in the words of the controls.
func (a Activity) Describe(settings Settings) string {
	var parts []string
	for _, c := range a.Controls {
		parts = append(parts, c.Label+": "+c.stop(settings).Label)
	}
	return strings.Join(parts, "; ")
}
