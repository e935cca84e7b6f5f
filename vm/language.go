package vm

// language is the state of the Java layer: the objects that a trace must treat specially.
type language struct {
	references   referenceRegistry
	finalization finalization
	classes      classRegistry
	directories  []*Directory
}

func newLanguage(s *Settings) language {
	return language{
		references: referenceRegistry{softAge: s.MaxSoftAge, maxSoftAge: s.MaxSoftAge},
		classes:    classRegistry{settings: s.Classes, defaultThreshold: defaultUnloadThreshold},
	}
}

// rename applies renamed to every Ref that the layer holds, weak ones too.
func (l *language) rename(renamed Visitor) {
	l.finalization.visitRoots(renamed)
	l.references.uncleared.rename(renamed)
	l.finalization.unfinalized.rename(renamed)
	l.classes.loaded.rename(renamed)
	for _, d := range l.directories {
		d.rename(renamed)
	}
}
