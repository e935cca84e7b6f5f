package garcosim

import (
	"bufio"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
)

var threadNameLine = regexp.MustCompile(`^T(\d+)\s*'(.*)'$`)

// ReadThreadNames reads a .td file, which has lines such as T1'main'. A bad line is a *SyntaxError.
func ReadThreadNames(text io.Reader) (map[uint32]string, error) {
	names := map[uint32]string{}
	lines := bufio.NewScanner(text)
	number := uint64(0)
	for lines.Scan() {
		number++
		if err := checkCharacters(lines.Bytes()); err != nil {
			return nil, &SyntaxError{number, err.Error()}
		}
		line := strings.TrimSpace(lines.Text())
		if line == "" || line[0] == '%' {
			continue
		}
		match := threadNameLine.FindStringSubmatch(line)
		if match == nil {
			return nil, &SyntaxError{number, "want a thread and its name, as in T1'main'"}
		}
		id, err := strconv.ParseUint(match[1], 10, 32)
		if err != nil {
			return nil, &SyntaxError{number, "the thread's number does not fit in 32 bits"}
		}
		names[uint32(id)] = match[2]
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return nil, &SyntaxError{number + 1, "the line is too long"}
	}
	return names, lines.Err()
}
