package cli

import (
	"errors"
	"io"
	"io/fs"
	"os"
)

// consumerCommands lists the subcommands for authors of log parsers and hook listeners.
func consumerCommands() []subcommand {
	return []subcommand{corpusCommand(), damageCommand(), replayCommand(), validateCommand(), findCommand()}
}

// withInput calls read on a file, or on standard input for "-". A file that cannot be opened is bad usage.
func (a *app) withInput(path string, read func(io.Reader) error) error {
	if path == standardStream {
		return read(a.interruptibleStdin())
	}
	if info, err := os.Stat(path); err != nil {
		var failed *fs.PathError
		errors.As(err, &failed)
		return usagef("%s: %w", path, failed.Err)
	} else if info.IsDir() {
		return usagef("%s is a folder, not a file", path)
	}
	return readInput(path, read)
}

func readInput(path string, read func(io.Reader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	err = read(file)
	return errors.Join(err, file.Close())
}
