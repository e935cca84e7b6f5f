package jvmline

import (
	"strings"
)

// Splitter tells a command which of its arguments belong to a Java command line, where they are
// neither JVM options nor its own flags. Give it each argument in turn that is no flag's value.
type Splitter struct {
	launcher launcher
}

// Begins reports whether a command's first argument starts a Java command line, although it has no dash.
func Begins(arg string) bool {
	return isLauncher(arg) || isWholeLine(arg) || isLibertyFile(arg) || vmargPattern.MatchString(arg) ||
		hasAnyPrefix(arg, argumentFilePrefix, "_")
}

// Claims reports whether the argument is for [Expand]. Once the program has been named, all are.
func (s *Splitter) Claims(arg string) bool {
	l := &s.launcher
	name, _, _ := strings.Cut(arg, "=")
	claimed := l.programNamed() || l.awaitsValue() || Begins(arg) || valueOptions[name] != "" ||
		l.begun && (shortForms[arg] != "" || !strings.HasPrefix(arg, "-"))
	if claimed && (l.awaitsValue() || !strings.HasPrefix(arg, argumentFilePrefix)) && !isWholeLine(arg) {
		l.add(arg)
	}
	return claimed
}

// InProgram reports whether the arguments so far have named the program, so that the rest are its own.
func (s *Splitter) InProgram() bool { return s.launcher.programNamed() }
