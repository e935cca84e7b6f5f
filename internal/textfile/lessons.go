package textfile

import (
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/heapsim/heapsim/docs/lessons"
)

// LessonPrefix begins the name of a lesson's file, which is in the binary and not on a disk.
const LessonPrefix = "lesson:"

// IsLesson reports whether the path names a lesson's file.
func IsLesson(path string) bool { return strings.HasPrefix(path, LessonPrefix) }

// LessonFiles lists the lessons' files, without the prefix.
func LessonFiles() []string {
	names, _ := fs.Glob(lessons.Programs, "*") // only a bad pattern fails
	return names
}

// openBytes opens a lesson's file or one on a disk.
func openBytes(path string) (io.ReadCloser, error) {
	name, isLesson := strings.CutPrefix(path, LessonPrefix)
	if !isLesson {
		return os.Open(path)
	}
	file, err := lessons.Programs.Open(name)
	if err != nil {
		return nil, unknownLessonFileError{}
	}
	return file, nil
}

type unknownLessonFileError struct{}

func (unknownLessonFileError) Error() string {
	return "the lessons have no such file; they have " + strings.Join(LessonFiles(), ", ")
}

func (unknownLessonFileError) Unwrap() error { return fs.ErrNotExist }
