package jvmopt

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/heapsim/heapsim/internal/suggest"
	"github.com/heapsim/heapsim/internal/units"
)

// The JVM is stricter than the command's own flags: 1.5g and 64mb are not sizes to it.
var (
	sizePattern    = regexp.MustCompile(`^[0-9]+[kKmMgGtT]?$`)
	countPattern   = regexp.MustCompile(`^[0-9]+$`)
	decimalPattern = regexp.MustCompile(`^([0-9]+\.?[0-9]*|\.[0-9]+)$`)
)

// read checks the text that follows one of the option's spellings.
func (o *option) read(spelling, text string) (*setting, error) {
	value := &setting{on: !slices.Contains(o.opposites, spelling), text: text}
	var err error
	switch o.kind {
	case toggleKind:
	case sizeKind, countKind, fractionKind, decimalKind:
		err = o.readNumber(value)
	case wordKind, wordsKind:
		value.text = strings.ToLower(text)
		err = o.checkWords(value.text)
	case textKind:
		if text == "" {
			err = errors.New("a value must follow it, with no space")
		}
	case suffixKind:
		value.text = strings.TrimPrefix(text, ":")
	}
	return value, err
}

func (o *option) readNumber(value *setting) error {
	text := value.text
	var err error
	switch {
	case o.kind == sizeKind && sizePattern.MatchString(text):
		value.number, err = units.ParseSize(text)
	case o.kind == countKind && countPattern.MatchString(text):
		value.number, err = strconv.ParseUint(text, 10, 64)
	case o.kind == fractionKind && decimalPattern.MatchString(text):
		whole, decimals, _ := strings.Cut(text, ".")
		value.number, err = strconv.ParseUint(whole+(decimals + "00")[:2], 10, 64)
	case o.kind == decimalKind && decimalPattern.MatchString(text):
		value.decimal, err = strconv.ParseFloat(text, 64)
		value.number = uint64(math.Ceil(min(value.decimal, largestCount)))
	default:
		return fmt.Errorf("%s must follow it, with no space", o.expected())
	}
	if err != nil || value.number < o.min || value.number > o.max {
		return fmt.Errorf("the value must be from %s to %s", o.format(o.min), o.format(o.max))
	}
	return nil
}

func (o *option) expected() string {
	switch o.kind {
	case sizeKind:
		return "a size such as 64m or 1536k"
	case countKind:
		return "a whole number"
	default:
		return fmt.Sprintf("a number from %s to %s", o.format(o.min), o.format(o.max))
	}
}

// format writes a number as the option takes it.
func (o *option) format(n uint64) string {
	switch o.kind {
	case sizeKind:
		return units.OptionSize(n)
	case fractionKind:
		return strconv.FormatFloat(float64(n)/100, 'f', -1, 64)
	default:
		return strconv.FormatUint(n, 10)
	}
}

func (o *option) checkWords(text string) error {
	words := []string{text}
	if o.kind == wordsKind {
		words = strings.Split(text, "+")
	}
	for _, word := range words {
		if !slices.Contains(o.words, word) {
			return suggest.Unknown("value", word, o.words)
		}
	}
	return nil
}
