package cli

import (
	"fmt"
	"strings"

	"github.com/heapsim/heapsim/cmd/internal/lessons"
	lessonfiles "github.com/heapsim/heapsim/docs/lessons"
	"github.com/heapsim/heapsim/internal/suggest"
	"github.com/heapsim/heapsim/internal/textfile"
)

const lessonsDetails = `
  sim serve                            do the lessons in a browser
  sim -workload lesson:fifo.yaml       run a lesson's file, in any folder
  sim lessons fifo.yaml > mine.yaml    make a copy to change`

func lessonsCommand() subcommand {
	return subcommand{
		name: "lessons", usage: "[FILE]", details: lessonsDetails,
		summary: "List the lessons and their files, or print one of the files",
		declare: func(a *app, _ *flags) func([]string) error {
			return func(args []string) error {
				if len(args) == 0 {
					a.listLessons()
					return nil
				}
				if err := noArguments(args[1:]); err != nil {
					return err
				}
				return a.printLessonFile(strings.TrimPrefix(args[0], textfile.LessonPrefix))
			}
		},
	}
}

func (a *app) listLessons() {
	var rows [][2]string
	for _, lesson := range lessons.All() {
		files := lesson.Files()
		for i := range files {
			files[i] = textfile.LessonPrefix + files[i]
		}
		rows = append(rows, [2]string{fmt.Sprintf("%2d %s", lesson.Number, lesson.Name), lesson.Question + " " + strings.Join(files, " ")})
	}
	printList(a.stdout, "", rows)
	fmt.Fprintln(a.stdout, lessonsDetails)
}

func (a *app) printLessonFile(name string) error {
	text, err := lessonfiles.Programs.ReadFile(name)
	if err != nil {
		return usagef("%w", suggest.Unknown("lesson file", name, textfile.LessonFiles()))
	}
	_, err = a.stdout.Write(text)
	return err
}
