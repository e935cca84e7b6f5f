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
func (r *Row) read(spelling, text string) (*Value, error) {
	value := &Value{On: !slices.Contains(r.Opposites, spelling), Text: text}
	var err error
	switch r.Kind {
	case Switch:
	case Size, Count, Fraction, Decimal:
		err = r.readNumber(value)
	case Word, Words:
		value.Text = strings.ToLower(text)
		err = r.checkWords(value.Text)
	case Text:
		if text == "" {
			err = errors.New("a value must follow it, with no space")
		}
	case Suffix:
		value.Text = strings.TrimPrefix(text, ":")
	}
	return value, err
}

func (r *Row) readNumber(value *Value) error {
	text := value.Text
	var err error
	switch {
	case r.Kind == Size && sizePattern.MatchString(text):
		value.Number, err = units.ParseSize(text)
	case r.Kind == Count && countPattern.MatchString(text):
		value.Number, err = strconv.ParseUint(text, 10, 64)
	case r.Kind == Fraction && decimalPattern.MatchString(text):
		whole, decimals, _ := strings.Cut(text, ".")
		value.Number, err = strconv.ParseUint(whole+(decimals + "00")[:2], 10, 64)
	case r.Kind == Decimal && decimalPattern.MatchString(text):
		value.Decimal, err = strconv.ParseFloat(text, 64)
		value.Number = uint64(math.Ceil(min(value.Decimal, LargestCount)))
	default:
		return fmt.Errorf("%s must follow it, with no space", r.expected())
	}
	if err != nil || value.Number < r.Min || value.Number > r.Max {
		return fmt.Errorf("the value must be from %s to %s", r.Format(r.Min), r.Format(r.Max))
	}
	return nil
}

func (r *Row) expected() string {
	switch r.Kind {
	case Size:
		return "a size such as 64m or 1536k"
	case Count:
		return "a whole number"
	default:
		return fmt.Sprintf("a number from %s to %s", r.Format(r.Min), r.Format(r.Max))
	}
}

// Format writes a number as the option takes it.
func (r *Row) Format(n uint64) string {
	switch r.Kind {
	case Size:
		return units.OptionSize(n)
	case Fraction:
		return strconv.FormatFloat(float64(n)/100, 'f', -1, 64)
	default:
		return strconv.FormatUint(n, 10)
	}
}

func (r *Row) checkWords(text string) error {
	words := []string{text}
	if r.Kind == Words {
		words = strings.Split(text, "+")
	}
	for _, word := range words {
		if _, err := suggest.FindWord("value", word, r.Words); err != nil {
			return err
		}
	}
	return nil
}
