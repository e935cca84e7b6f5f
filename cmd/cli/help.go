package cli

import (
	"flag"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

// Widths in columns: of a line of help, and of a term that can have its meaning beside it.
const (
	helpWidth  = 100
	widestTerm = 40
)

func helpCommand() subcommand {
	return subcommand{
		name: "help", usage: "[SUBCOMMAND]", summary: "Explain the command, or one subcommand",
		declare: func(a *app, _ *flags) func([]string) error {
			return func(args []string) error { return a.dispatch(append(args, "-help")) }
		},
	}
}

func printHelp(w io.Writer, command subcommand, f *flags) {
	f.heading("Flags")
	fmt.Fprintf(w, "%s.\n\nUsage: %s\n", command.summary, strings.Join(strings.Fields("sim "+command.name+" "+command.usage), " "))
	if command.details != "" {
		fmt.Fprintf(w, "\n%s\n", strings.Trim(command.details, "\n"))
	}
	for _, h := range f.headings {
		var rows [][2]string
		for _, one := range h.flags {
			rows = append(rows, describeFlag(one))
		}
		printList(w, h.title, rows)
	}
	if command.name != "" {
		return
	}
	var rows [][2]string
	for _, sub := range subcommands() {
		rows = append(rows, [2]string{sub.name, sub.summary})
	}
	printList(w, "Subcommands (sim help SUBCOMMAND says more)", rows)
	fmt.Fprintln(w, "\nExit status: 0 done; 1 an I/O error or a failed check; 2 bad usage or input; 3 the heap ran out.")
}

func describeFlag(one *flag.Flag) [2]string {
	value, help := flag.UnquoteUsage(one)
	switch one.DefValue {
	case "", "0", "0s", "false":
	default:
		help += " (default " + one.DefValue + ")"
	}
	return [2]string{strings.TrimSpace("-" + one.Name + " " + value), help}
}

// printList prints terms with their meanings in a second column, indented under the title if there is one.
func printList(w io.Writer, title string, rows [][2]string) {
	margin, width := "", 0
	if title != "" {
		margin = "  "
		fmt.Fprintf(w, "\n%s:\n", title)
	}
	for _, row := range rows {
		if n := utf8.RuneCountInString(row[0]); n <= widestTerm {
			width = max(width, n)
		}
	}
	indent := len(margin) + width + 2
	for _, row := range rows {
		term, meaning := row[0], wrap(row[1], indent)
		if utf8.RuneCountInString(term) > width && meaning != "" {
			fmt.Fprintln(w, margin+term)
			term = ""
		}
		fmt.Fprintln(w, strings.TrimRight(fmt.Sprintf("%s%-*s  %s", margin, width, term, meaning), " "))
	}
}

// wrap breaks text that starts at the given column into lines that each start there.
func wrap(text string, indent int) string {
	var out strings.Builder
	column := indent
	for i, word := range strings.Fields(text) {
		switch {
		case i == 0:
		case column+1+utf8.RuneCountInString(word) > helpWidth:
			out.WriteString("\n" + strings.Repeat(" ", indent))
			column = indent
		default:
			out.WriteByte(' ')
			column++
		}
		out.WriteString(word)
		column += utf8.RuneCountInString(word)
	}
	return out.String()
}
