package workloads

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/heapsim/heapsim/internal/textfile"
	"github.com/heapsim/heapsim/workloads/internal/garcosim"
	"github.com/heapsim/heapsim/workloads/internal/keys"
)

// InputError is a fault in what the user gave: a workload's name or keys, a workload file or a trace.
type InputError struct {
	// Source is the file, or the built-in workload, if there is one.
	Source string
	// Line counts from 1, and is 0 where no line is at fault.
	Line uint64
	Err  error
}

func (e *InputError) Error() string {
	switch {
	case e.Source == "":
		return e.Err.Error()
	case e.Line == 0:
		return fmt.Sprintf("%s: %v", e.Source, e.Err)
	}
	return fmt.Sprintf("%s: line %d: %v", e.Source, e.Line, e.Err)
}

func (e *InputError) Unwrap() error { return e.Err }

// asInputError makes an InputError of an error that lies in the content of a file. A failed read stays as it is.
func asInputError(path string, err error) error {
	var syntax *garcosim.SyntaxError
	var key *keys.Error
	switch {
	case errors.As(err, &syntax):
		return &InputError{path, syntax.Line, errors.New(syntax.Problem)}
	case errors.As(err, &key):
		return &InputError{path, uint64(key.Line), key}
	case errors.Is(err, textfile.ErrDamaged):
		return &InputError{Source: path, Err: err}
	}
	return err
}

// unreadable is the InputError for a file that cannot be opened.
func unreadable(path string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return &InputError{Source: path, Err: err}
}
