package jvmline

import (
	"regexp"
	"strings"

	"github.com/heapsim/heapsim/internal/jvmopt"
)

// One grammar reads the launcher's @files, the VM's options files and Liberty's jvm.options.
// They differ only in what a sound file of the other kinds would not hold.
var (
	// continuation is a backslash that ends a line, with the first character of the next.
	continuation = regexp.MustCompile(`([ \t]*)\\\n[ \t]*(.?)`)
	// word runs to a space that is outside quotes. A quote that is not closed ends with the line.
	word   = regexp.MustCompile(`(?:"[^"]*"?|'[^']*'?|[^\s"'])+`)
	quoted = regexp.MustCompile(`"([^"]*)"?|'([^']*)'?`)
)

// wordsIn cuts text into arguments, and leaves out the comments.
func wordsIn(text string) (words []string) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	var lines []string
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(strings.TrimSpace(line), "#") {
			lines = append(lines, line)
		}
	}
	for line := range strings.Lines(continuation.ReplaceAllStringFunc(strings.Join(lines, ""), continueLine)) {
		words = append(words, wordsInLine(strings.TrimSpace(line))...)
	}
	return words
}

// continueLine joins a line to the next, unless that starts an option of its own.
func continueLine(found string) string {
	parts := continuation.FindStringSubmatch(found)
	space, next := parts[1], parts[2]
	if next == "-" || next == "" {
		return "\n" + next
	}
	return space + next
}

// takeFreeText are the starts of the options whose value may be a path or a sentence.
var takeFreeText = []string{
	"-D", "-XX:On", "-XX:HeapDumpPath=", "-Xdump", "-Xverbosegclog", "-Xloggc", "-Xbootclasspath", "-Xshareclasses",
	"-Xtrace", "-agent", "-javaagent",
}

func wordsInLine(line string) (words []string) {
	// Liberty takes a line for one option, so a value may have spaces and no quotes.
	inFreeText := false
	for _, typed := range word.FindAllString(line, -1) {
		if strings.HasPrefix(typed, "#") {
			break
		}
		plain := quoted.ReplaceAllString(typed, "$1$2")
		if inFreeText && !startsOption(plain) {
			words[len(words)-1] += " " + plain
			continue
		}
		inFreeText = len(words) == 0 && hasAnyPrefix(plain, takeFreeText...)
		words = append(words, plain)
	}
	return words
}

// startsOption tells the next argument from more of a value that has spaces.
func startsOption(word string) bool {
	return valueOptions[word] != "" || hasAnyPrefix(word, argumentFilePrefix, "--", "-verbose") ||
		strings.HasPrefix(word, "-") && jvmopt.Table{}.IsOption(word)
}
