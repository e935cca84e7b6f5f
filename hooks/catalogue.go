package hooks

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

const namePrefix = "J9HOOK_MM_"

// ID identifies a hook, as in [IDScavengeEnd]. It indexes the catalogue, and is
// not upstream's event number.
type ID int

// Info describes a hook. Its slices are shared, and must not be changed.
type Info struct {
	ID        ID       `json:"-"`
	Name      string   `json:"name"`             // such as J9HOOK_MM_PRIVATE_SCAVENGE_END
	Short     string   `json:"short"`            // such as SCAVENGE_END
	GoName    string   `json:"goName"`           // such as ScavengeEnd
	Interface string   `json:"interface"`        // the definition file, without ".hdf"
	Number    int      `json:"number"`           // its position in that file, from 1
	When      string   `json:"when"`             // completes the sentence "It fires ..."
	Policies  []string `json:"policies"`         // the collectors that fire it
	Closes    string   `json:"closes,omitempty"` // the Name of the start event that it ends
	Chatty    bool     `json:"chatty"`           // it fires for each cache or each object
	Dormant   bool     `json:"dormant"`          // upstream defines it and never fires it
	Fields    []Field  `json:"fields"`
}

// Field describes one value of a payload.
type Field struct {
	Name      string  `json:"name"`   // as in the definition file and in recordings
	GoName    string  `json:"goName"` // as in the struct
	Type      string  `json:"type"`   // the Go type
	Unit      string  `json:"unit,omitempty"`
	Doc       string  `json:"doc"`
	Extension bool    `json:"extension,omitempty"` // upstream's payload lacks it
	Zero      bool    `json:"zero,omitempty"`      // always zero: upstream leaves it so, unless Doc says otherwise
	Return    bool    `json:"return,omitempty"`    // the firing site reads it back
	Fields    []Field `json:"fields,omitempty"`    // the members of a structure
}

// Catalogue describes every hook, in order of ID.
func Catalogue() []Info { return slices.Clone(catalogue[:]) }

// Info describes the hook.
func (id ID) Info() Info { return catalogue[id] }

// String returns upstream's full name for the hook.
func (id ID) String() string {
	if id < 0 || id >= Count {
		return fmt.Sprintf("hook(%d)", int(id))
	}
	return catalogue[id].Name
}

// spellings lists the names that a hook answers to, in upper case.
func (info *Info) spellings() []string {
	return []string{
		info.Name, strings.TrimPrefix(info.Name, namePrefix),
		info.Short, namePrefix + info.Short,
		strings.ToUpper(info.GoName),
	}
}

var idsByName = func() map[string]ID {
	ids := map[string]ID{}
	for i := range catalogue {
		for _, name := range catalogue[i].spellings() {
			ids[name] = ID(i)
		}
	}
	return ids
}()

// Lookup finds a hook by its name, with or without the prefix, in any case.
func Lookup(name string) (ID, bool) {
	id, ok := idsByName[strings.ToUpper(name)]
	return id, ok
}

// UnknownError reports a name or glob that matches no hook.
type UnknownError struct{ Pattern string }

// Error implements error.
func (e *UnknownError) Error() string { return fmt.Sprintf("no hook matches %q", e.Pattern) }

// Match returns the hooks that any of the patterns names, in order of ID. A
// pattern is "all", a name as [Lookup] takes it, or a glob such as "concurrent_*".
// One that matches nothing gives an *[UnknownError].
func Match(patterns ...string) ([]ID, error) {
	var ids []ID
	for _, pattern := range patterns {
		glob := strings.ToUpper(strings.TrimSpace(pattern))
		if glob == "ALL" {
			glob = "*"
		}
		matches := func(name string) bool {
			ok, err := path.Match(glob, name)
			return ok && err == nil
		}
		before := len(ids)
		for i := range catalogue {
			if slices.ContainsFunc(catalogue[i].spellings(), matches) {
				ids = append(ids, ID(i))
			}
		}
		if len(ids) == before {
			return nil, &UnknownError{pattern}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}
