package vm

// language is the state of the Java layer: the objects that a trace must treat specially.
type language struct {
	references   referenceRegistry
	finalization finalization
	classes      classRegistry
	strings      stringTable
	monitors     weakList[struct{}] // the objects that have one
	directories  []*Directory
	jdk          Root // of what Settings.BootHeap built
}

func newLanguage(s *Settings) language {
	return language{
		references: referenceRegistry{softAge: s.MaxSoftAge, maxSoftAge: s.MaxSoftAge},
		strings:    stringTable{byText: map[string]int{}},
		classes:    classRegistry{settings: s.Classes, defaultThreshold: defaultUnloadThreshold},
	}
}

// rename applies renamed to every Ref that the layer holds, weak ones too.
func (l *language) rename(renamed Visitor) {
	l.finalization.visitRoots(renamed)
	l.references.uncleared.rename(renamed)
	l.finalization.unfinalized.rename(renamed)
	l.classes.loaded.rename(renamed)
	l.strings.rename(renamed)
	l.monitors.rename(renamed)
	for _, d := range l.directories {
		d.rename(renamed)
	}
}
