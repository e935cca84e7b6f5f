package verbose

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	defaultName = "verbosegc.%Y%m%d.%H%M%S.%pid.txt"
	// maxFiles bounds the names that are made, and the files looked at, at start-up.
	maxFiles = 100_000
)

// Tokens gives the values of the tokens in a log's name.
type Tokens struct {
	Start time.Time // %Y %y %m %d %H %M %S %b, in its own zone, and %tick
	PID   int       // %pid and %p
	User  string    // %uid
}

// Target is where the option -Xverbosegclog sends a log.
type Target struct {
	// Stream is "stdout", "stderr" or "hook" for those names, and empty for files.
	Stream string

	paths   []string
	perFile int
}

// Paths lists every file that the log may write.
func (t Target) Paths() []string { return slices.Clone(t.paths) }

// ParseTarget reads the "file[,X,Y]" of -Xverbosegclog, which rotates through X
// files of Y collections each. An empty name stands for the VM's default one.
func ParseTarget(spec string, tokens Tokens) (Target, error) {
	name, rotation, rotates := strings.Cut(spec, ",")
	name = cmp.Or(name, defaultName)
	var count, perFile int
	if rotates {
		var err error
		count, perFile, err = parseRotation(rotation)
		if err != nil {
			return Target{}, err
		}
	}
	switch name {
	case "stdout", "stderr", "hook":
		return Target{Stream: name}, nil
	case "trace":
		return Target{}, errors.New("the name trace stands for the VM's tracepoints, which are not simulated; " +
			"write ./trace for a file")
	}
	pieces := tokens.expand(name, rotates)
	if !rotates {
		return Target{paths: []string{strings.Join(pieces, "0000")}}, nil
	}
	if len(pieces) == 1 {
		pieces = []string{pieces[0] + ".", ""}
	}
	t := Target{perFile: perFile}
	for i := range count {
		t.paths = append(t.paths, strings.Join(pieces, fmt.Sprintf("%03d", i+1)))
	}
	return t, nil
}

func parseRotation(text string) (count, perFile int, err error) {
	x, y, _ := strings.Cut(text, ",")
	count, errX := strconv.Atoi(x)
	perFile, errY := strconv.Atoi(y)
	switch {
	case errX != nil || errY != nil || count < 1 || perFile < 1:
		return 0, 0, fmt.Errorf("%q after the file name is not two whole numbers above 0,"+
			" as in gc.log,5,1000 (files, and collections in each)", text)
	case count > maxFiles:
		return 0, 0, fmt.Errorf("%d files are too many to rotate through: the limit is %d", count, maxFiles)
	}
	return count, perFile, nil
}

// expand replaces the tokens in name, and splits it wherever the file's number
// belongs. Unknown tokens stay as they are.
// Upstream: MM_VerboseWriterFileLogging::initializeFilename, MM_VerboseWriterFileLogging::expandFilename.
func (t Tokens) expand(name string, rotating bool) []string {
	const seqMark = "\x00" // can be in no file name
	pid := strconv.Itoa(t.PID)
	pairs := []string{
		"%%", "%", "%seq", seqMark, "%pid", pid, "%p", pid, "%uid", t.User,
		"%tick", strconv.FormatInt(t.Start.UnixMilli(), 10),
		"%Y", t.Start.Format("2006"), "%y", t.Start.Format("06"), "%m", t.Start.Format("01"), "%b", t.Start.Format("Jan"),
		"%d", t.Start.Format("02"), "%H", t.Start.Format("15"), "%M", t.Start.Format("04"), "%S", t.Start.Format("05"),
	}
	if rotating {
		pairs = append(pairs, "%#", seqMark, "#", seqMark)
	}
	return strings.Split(strings.NewReplacer(pairs...).Replace(name), seqMark)
}
