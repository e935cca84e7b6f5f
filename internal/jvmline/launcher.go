package jvmline

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/heapsim/heapsim/internal/jvmopt"
)

// The properties in which the launcher hands the VM the class path, and the program with its arguments.
const (
	classPathProperty = "-Djava.class.path="
	commandProperty   = "-Dsun.java.command="
)

// valueOptions are the launcher's options whose value is the next argument, each with what it becomes.
var valueOptions = map[string]string{
	"-cp": classPathProperty, "-classpath": classPathProperty, "--class-path": classPathProperty,
	"-jar": commandProperty, "-m": commandProperty, "--module": commandProperty,
	"-p": "--module-path=", "--module-path": "--module-path=", "--upgrade-module-path": "--upgrade-module-path=",
	"--add-exports": "--add-exports=", "--add-modules": "--add-modules=", "--add-opens": "--add-opens=",
	"--add-reads": "--add-reads=", "--limit-modules": "--limit-modules=", "--patch-module": "--patch-module=",
	"--enable-native-access": "--enable-native-access=", "--source": "--source=",
}

// shortForms are the launcher's short names for options. They count only after its own name.
var shortForms = map[string]string{"-verbose": "-verbose:class", "-version": "-showversion", "--version": "-showversion"}

const launcherName = `(?:^|[/\\])javaw?(?:\.exe)?`

var (
	launcherPattern  = regexp.MustCompile(`^(?:[^-@].*?)?` + launcherName + `$`)
	wholeLinePattern = regexp.MustCompile(`^(?:[^-@\s]\S*?)?` + launcherName + `\s+\S`)
)

func isLauncher(arg string) bool { return launcherPattern.MatchString(arg) }

// isWholeLine reports whether one argument holds a whole line, as when it is pasted between quotes.
func isWholeLine(arg string) bool { return wholeLinePattern.MatchString(arg) && !isLauncher(arg) }

func isLibertyFile(arg string) bool {
	return strings.HasSuffix(arg, libertySuffix) && !strings.HasPrefix(arg, "-")
}

// launcher sorts the arguments, from left to right, into the VM's options and the program's arguments.
type launcher struct {
	options []string
	// begun says that a word which is no option would now be the program's main class.
	begun  bool
	pasted bool
	// awaiting is the option whose value comes next.
	awaiting string
	program  []string
}

func (l *launcher) awaitsValue() bool { return l.awaiting != "" }

func (l *launcher) programNamed() bool { return len(l.program) > 0 }

func (l *launcher) add(arg string) {
	name, value, hasValue := strings.Cut(arg, "=")
	switch {
	case l.programNamed():
		l.program = append(l.program, arg)
	case l.awaitsValue():
		l.addValue(l.awaiting, arg)
	case valueOptions[arg] != "":
		l.awaiting = arg
	case hasValue && (name == "--class-path" || name == "--module"):
		l.addValue(name, value)
	case isLauncher(arg):
		l.begun = true
	case l.begun && shortForms[arg] != "":
		l.options = append(l.options, shortForms[arg])
	case l.begun && !hasAnyPrefix(arg, "-", "_"):
		l.program = []string{arg}
	default:
		l.options = append(l.options, arg)
	}
}

func (l *launcher) addValue(option, value string) {
	l.awaiting = ""
	l.begun = true
	if valueOptions[option] == commandProperty {
		l.program = []string{value}
		return
	}
	l.options = append(l.options, valueOptions[option]+value)
}

// endProgram makes an option of the program and its arguments, and goes back to an earlier state.
func (l *launcher) endProgram(begun bool) {
	if l.programNamed() {
		l.options = append(l.options, commandProperty+strings.Join(l.program, " "))
	}
	l.program = nil
	l.pasted = l.pasted || l.begun
	l.begun = begun
}

// finish returns the options, with those that the launcher adds.
func (l *launcher) finish() ([]string, error) {
	if l.awaitsValue() {
		return nil, fmt.Errorf("%s needs a value", l.awaiting)
	}
	l.endProgram(false)
	if l.pasted && !slices.Contains(l.options, jvmopt.LauncherMark) {
		l.options = append(l.options, jvmopt.LauncherMark)
	}
	return l.options, nil
}
