package garcosim

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

// letters lists the attributes, and meanings says what each one names.
const letters = "TOP#NSCFIVL"

var meanings = [len(letters)]string{
	"thread", "object", "parent", "slot", "slot count", "size", "class",
	"field offset", "field index", "volatile flag", "lock flag",
}

// positions holds the place of each byte in letters, or -1. Searching for it would slow every line.
var positions = func() (table [256]int8) {
	for b := range table {
		table[b] = int8(strings.IndexByte(letters, byte(b)))
	}
	return table
}()

// byIndex sets apart a static field named by I from the one at the same offset F.
const byIndex = 1 << 63

const olderDialect = "an older dialect of the format, which is not supported"

// attributes holds the values on one line, by position in letters.
type attributes struct {
	values [len(letters)]uint64
	seen   uint
}

func (a *attributes) has(letter byte) bool { return a.seen>>positions[letter]&1 != 0 }

func (a *attributes) get(letter byte) uint64 { return a.values[positions[letter]] }

// parseLine reads any legal line into op, which comes with the thread of the
// line before. It reports false for a comment or an empty line.
func parseLine(line []byte, op *Op) (bool, error) {
	line = skipSpace(line)
	if len(line) == 0 || line[0] == '%' {
		return false, checkCharacters(line)
	}
	kind, rest := line[0], line[1:]
	required, known := requiredBy(kind)
	if !known || !endsWord(rest) {
		return false, fmt.Errorf("unknown operation %s: a line starts with one of a + - w c r s x, or %% for a comment",
			firstWord(line))
	}
	var a attributes
	if err := a.parse(rest); err != nil {
		return false, err
	}
	if err := a.check(kind, required); err != nil {
		return false, err
	}
	a.fill(kind, op)
	return true, nil
}

// requiredBy leaves T out of "+": old traces omit it, meaning the thread of the line before.
func requiredBy(kind byte) (required string, known bool) {
	switch kind {
	case 'a':
		return "TOSN", true
	case '+':
		return "O", true
	case '-':
		return "TO", true
	case 'w':
		return "TP#O", true
	case 'c':
		return "CO", true
	case 'x':
		return "L", true
	}
	return "", kind == 'r' || kind == 's'
}

// parse reads the attributes of a line, and any comment after them.
func (a *attributes) parse(text []byte) error {
	text = skipSpace(text)
	for len(text) > 0 {
		if text[0] == '%' {
			return checkCharacters(text)
		}
		which := positions[text[0]]
		if which < 0 {
			return unknownAttribute(text)
		}
		var value uint64
		end := 1
		for ; end < len(text) && text[end]-'0' <= 9; end++ {
			digit := uint64(text[end] - '0')
			if value > (math.MaxUint64-digit)/10 {
				return fmt.Errorf("%s does not fit in 64 bits", firstWord(text))
			}
			value = value*10 + digit
		}
		rest := skipSpace(text[end:])
		runsOn := len(rest) > 0 && len(rest) == len(text)-end // no space follows the digits
		if end == 1 || runsOn {
			return fmt.Errorf("%s: want the %s as decimal digits straight after %c",
				firstWord(text), meanings[which], text[0])
		}
		a.values[which] = value
		a.seen |= 1 << which
		text = rest
	}
	return nil
}

func unknownAttribute(text []byte) error {
	if text[0] == 'R' {
		return fmt.Errorf("%s: root slots belong to %s", firstWord(text), olderDialect)
	}
	return fmt.Errorf("unknown attribute %s: attributes are T O P # N S C F I V L, in capitals", firstWord(text))
}

// check refuses a line that lacks a required attribute, or has one out of range.
func (a *attributes) check(kind byte, required string) error {
	for _, letter := range []byte(required) {
		if !a.has(letter) {
			return fmt.Errorf("%q needs attribute %c, the %s", kind, letter, meanings[positions[letter]])
		}
	}
	switch {
	case a.get('T') > math.MaxUint32:
		return fmt.Errorf("thread T%d does not fit in 32 bits", a.get('T'))
	case kind == 'a' && a.has('P') && a.has('#'):
		return errors.New("allocating straight into a parent belongs to " + olderDialect)
	case kind == 'c' && !a.has('F') && !a.has('I'):
		return errors.New("'c' needs attribute F, the field offset")
	case kind == 'c' && a.get('F')|a.get('I') >= byIndex:
		return errors.New("the field does not fit in 63 bits")
	case kind == 'x' && a.get('L') > 1:
		return fmt.Errorf("want L1 to lock or L0 to unlock, not L%d", a.get('L'))
	}
	return nil
}

func (a *attributes) fill(kind byte, op *Op) {
	if a.has('T') {
		op.Thread = uint32(a.get('T'))
	}
	op.Kind = Kind(kind)
	op.Object = a.get('O')
	switch kind {
	case 'a':
		op.Size, op.Index = a.get('S'), a.get('N')
	case 'w':
		op.Target, op.Index = a.get('P'), a.get('#')
	case 'c':
		op.Target, op.Index = a.get('C'), a.get('F')
		if !a.has('F') {
			op.Index = a.get('I') | byIndex
		}
	case 's':
		op.Kind = Touch
		if a.has('P') {
			op.Object = a.get('P')
		}
	case 'x':
		op.Kind = Touch
		op.Object = 0
	}
}

// checkCharacters refuses what no line may hold, even in a comment. A comment
// that ran on past a carriage return would swallow the lines after it.
func checkCharacters(line []byte) error {
	if bytes.IndexByte(line, 0) >= 0 {
		return errors.New("the line holds a NUL byte: save the file as UTF-8 text")
	}
	_, afterReturn, _ := bytes.Cut(skipSpace(line), []byte{'\r'})
	if len(skipSpace(afterReturn)) > 0 {
		return errors.New("the line goes on after a carriage return: end each line with LF or CRLF")
	}
	return nil
}

// endsWord reports whether text is empty or starts with a space.
func endsWord(text []byte) bool { return len(text) == 0 || len(skipSpace(text)) < len(text) }

// skipSpace also skips what editors leave unseen: no-break spaces, the byte
// order marks of files that were joined, and the DOS end-of-file mark.
func skipSpace(text []byte) []byte {
	for len(text) > 0 {
		r, width := rune(text[0]), 1
		if r >= utf8.RuneSelf {
			r, width = utf8.DecodeRune(text)
		}
		if !unicode.IsSpace(r) && r != '\ufeff' && r != '\x1a' {
			break
		}
		text = text[width:]
	}
	return text
}

// firstWord quotes the start of text for an error message.
func firstWord(text []byte) string {
	if end := bytes.IndexFunc(text, unicode.IsSpace); end >= 0 {
		text = text[:end]
	}
	return fmt.Sprintf("%.32q", text)
}
