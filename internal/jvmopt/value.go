package jvmopt

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/suggest"
	"github.com/heapsim/heapsim/internal/units"
)

// Value is what an option was set to. Its row's Kind says which field holds it.
type Value struct {
	On      bool
	Number  uint64
	Decimal float64
	Text    string
	// Automatic says that the option asks for its default, as "=auto" does.
	Automatic bool

	source *argument
	// fault says why the value cannot be used. If it can, the real VM may still refuse it, or it may
	// be taken for another, which the remark tells.
	fault     error
	tolerated *RefusalError
	remark    string
}

// Typed is the option as the user wrote it.
func (v *Value) Typed() string { return v.source.typed }

// After reports whether the VM reads the option after another, so that it wins.
func (v *Value) After(other *Value) bool {
	if v.source.order != other.source.order {
		return v.source.order > other.source.order
	}
	return v.source.position > other.source.position
}

// refusal is the VM's refusal of this value.
func (v *Value) refusal(id MessageID, format string, args ...any) *RefusalError {
	return Refuse(id, "%s: %s", Clip(v.Typed()), fmt.Sprintf(format, args...))
}

// The start of a number, and the whole of one. The JVM is stricter than the command's own flags: 1.5g
// is no size to it. It does take a decimal comma, and ignores what follows a size's unit, as in 64mb.
//
// Upstream: optionValueOperations.
var (
	numberStart = regexp.MustCompile(`^\.?[0-9]`)
	numberOf    = map[Kind]*regexp.Regexp{
		Size:     regexp.MustCompile(`^([0-9]+$|[0-9]+[kKmMgGtT])(.*)$`),
		Count:    regexp.MustCompile(`^([0-9]+)()$`),
		Fraction: regexp.MustCompile(`^([0-9]*[.,]?[0-9]*)(.*)$`),
		Decimal:  regexp.MustCompile(`^([0-9]*\.?[0-9]*)()$`),
	}
)

// read takes the value from the text. An error means that the VM would not take the item for this option at all.
func (m match) read(source *argument) (*Value, error) {
	r := m.row
	value := &Value{On: !slices.Contains(r.Opposites, m.spelling), Text: m.text, source: source}
	switch r.Kind {
	case Switch:
	case Size, Count, Fraction, Decimal:
		value.Automatic = m.automatic
		if value.Automatic {
			break
		}
		if !numberStart.MatchString(m.text) {
			return nil, errors.New(r.expected())
		}
		r.readNumber(value)
	case Word, Words:
		value.Text = strings.ToLower(m.text)
		r.checkWords(value)
	case Text:
		if m.text == "" {
			return nil, errors.New("a value must follow it, with no space")
		}
	case Suffix:
		value.Text = strings.TrimPrefix(m.text, ":")
	}
	if value.fault != nil && strings.HasSuffix(m.text, cutMark) {
		return nil, value.fault
	}
	return value, nil
}

func (r *Row) readNumber(v *Value) {
	inList := v.source.order > 0
	parts := numberOf[r.Kind].FindStringSubmatch(v.Text)
	switch {
	case inList && (parts == nil || parts[2] != ""):
		v.fault = v.refusal(UnknownItem, "%s", r.expected())
		return
	case parts == nil && r.Kind == Count:
		v.fault = v.refusal(NotANumber, "%s", r.expected())
		return
	case parts == nil:
		v.fault = v.refusal(Malformed, "%s", r.expected())
		return
	}
	number, rest := parts[1], parts[2]
	r.convert(v, number)
	if rest != "" {
		v.remark = "is taken as " + r.Format(v.Number) + ", as the real VM ignores the rest"
	}
	r.checkSpelling(v, number)
	r.checkRange(v)
}

// convert fills in the number. One that is too large to hold becomes the largest.
func (r *Row) convert(v *Value, number string) {
	var err error
	switch r.Kind {
	case Size:
		v.Number, err = units.ParseSize(number)
		if v.source.order == 0 && v.Number <= r.Max {
			v.Number = exact.RoundUp(v.Number, wordBytes)
		}
	case Count:
		v.Number, err = strconv.ParseUint(number, 10, 64)
	case Fraction:
		whole, decimals, _ := strings.Cut(strings.Replace(number, ",", ".", 1), ".")
		v.Number, err = strconv.ParseUint(whole+(decimals + "00")[:2], 10, 64)
	default:
		v.Decimal, err = strconv.ParseFloat(number, 64)
		v.Number = uint64(math.Ceil(min(v.Decimal, LargestCount)))
	}
	if err != nil {
		v.Number = math.MaxUint64
	}
}

// wordBytes is what the VM rounds a size up to.
const wordBytes = 8

// checkSpelling notes the spellings that are clear enough to use, but that the VM does not take.
func (r *Row) checkSpelling(v *Value, number string) {
	digits := strings.TrimRight(number, "kKmMgGtT")
	switch {
	case number[0] == '.' && !strings.HasPrefix(v.Typed(), advancedPrefix):
		v.tolerated = v.refusal(Unrecognised, "a number must start with a digit")
	case r.PlainInList && v.source.order > 0 && digits != number:
		// The VM checks the digits before it stumbles over the unit.
		id := UnknownItem
		if plain, _ := strconv.ParseUint(digits, 10, 64); plain < r.Min {
			id = NotAbove
		}
		v.tolerated = v.refusal(id, "the size must be in plain bytes, as %d", v.Number)
	}
}

func (r *Row) checkRange(v *Value) {
	nearest := min(max(v.Number, r.Min), r.Max)
	if nearest == v.Number {
		return
	}
	bounds := fmt.Sprintf("from %s to %s", r.Format(r.Min), r.Format(r.Max))
	if r.Clamps && v.Number > 0 {
		v.Number = nearest
		v.remark = fmt.Sprintf("is taken as %s: the simulator models only values %s", r.Format(nearest), bounds)
		return
	}
	if id := r.rangeMessage(v.Number); id != "" {
		v.fault = v.refusal(id, "the value must be %s", bounds)
	} else {
		v.fault = fmt.Errorf("%s: the value must be %s", Clip(v.Typed()), bounds)
	}
}

// rangeMessage is what the VM says of a number out of range. It is "" past a limit that only the simulator has.
func (r *Row) rangeMessage(n uint64) MessageID {
	switch {
	case r.Kind == Fraction || r.Kind == Decimal:
		return FractionOutside
	case r.Kind == Count && r.Max <= mostPercent:
		return IntegerOutside
	case n >= r.Min:
		return ""
	case r.Kind == Size && listPrefix(r.Name) == "":
		return BelowLeast
	default:
		return NotAbove
	}
}

// mostPercent bounds every count that the VM holds to a range.
const mostPercent = 100

func (r *Row) expected() string {
	const place = " must follow it, with no space"
	switch r.Kind {
	case Size:
		return "a size such as 64m or 1536k" + place
	case Count:
		return "a whole number" + place
	default:
		return fmt.Sprintf("a number from %s to %s%s", r.Format(r.Min), r.Format(r.Max), place)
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

func (r *Row) checkWords(v *Value) {
	words := []string{v.Text}
	if r.Kind == Words {
		words = strings.Split(v.Text, "+")
	}
	for _, word := range words {
		if _, err := suggest.FindWord("value", word, r.Words); err != nil {
			v.fault = v.refusal(unknownMessage(v.Typed()), "%v", err)
		}
	}
}
