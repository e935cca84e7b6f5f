package cli

import (
	"time"

	"github.com/heapsim/heapsim/internal/params"
)

// declareValue declares a flag that reads its value as a run's parameter of that kind does.
func declareValue[T any](f *flags, to *T, name, help string, kind params.Kind[T]) {
	f.Func(name, help, func(text string) (err error) {
		*to, err = kind.Parse(text, *to)
		return err
	})
}

// text declares a flag whose value cannot be empty, as it is when a script's variable is unset.
func (f *flags) text(to *string, name, help string) { declareValue(f, to, name, help, params.Text()) }

// choice declares a flag whose value is one of a few words, in any case.
func (f *flags) choice(to *string, name, help string, words ...string) {
	declareValue(f, to, name, help, params.Choice(words...))
}

// count declares a flag for a decimal number from least to most.
func (f *flags) count(to *int, name, help string, least, most int) {
	declareValue(f, to, name, help, params.Count(least, most))
}

// size declares a flag for a number of bytes above zero, such as 64m.
func (f *flags) size(to *uint64, name, help string) { declareValue(f, to, name, help, params.Size()) }

// duration declares a flag for a time above zero, such as 1.5ms.
func (f *flags) duration(to *time.Duration, name, help string) {
	declareValue(f, to, name, help, params.Duration())
}
