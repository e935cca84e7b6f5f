package pattern

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/suggest"
	"github.com/heapsim/heapsim/internal/units"
)

// A clause is a condition as it was written.
type clause struct{ field, operator, value string }

type condition func(hooks.Event) bool

// A leaf is a field that holds one value.
type leaf struct {
	path  string // such as stats.commonData.tenureFreeBytes
	unit  string
	index []int
	kind  reflect.Type
}

// comparisonOf returns the orders that an operator accepts, as cmp.Compare gives them.
func comparisonOf(operator string) []int {
	const less, equal, greater = -1, 0, 1
	return map[string][]int{
		"=": {equal}, "==": {equal}, "!=": {less, greater},
		"<": {less}, "<=": {less, equal}, ">": {greater}, ">=": {equal, greater},
	}[operator]
}

func bind(id hooks.ID, clauses []clause) ([]condition, error) {
	var conditions []condition
	for _, c := range clauses {
		field, err := findLeaf(id, c.field)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", id.Info().Short, err)
		}
		compare, err := field.comparer(c.value)
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", id.Info().Short, field.path, err)
		}
		accepted := comparisonOf(c.operator)
		conditions = append(conditions, func(e hooks.Event) bool {
			return slices.Contains(accepted, compare(reflect.ValueOf(e).Elem().FieldByIndex(field.index)))
		})
	}
	return conditions, nil
}

// findLeaf takes a field's whole path, or any end of it that is unambiguous.
func findLeaf(id hooks.ID, name string) (leaf, error) {
	fields := append(slices.Clone(id.Info().Fields),
		hooks.Field{Name: "time", GoName: "Time", Unit: "ns"},
		hooks.Field{Name: "allocated", GoName: "Allocated"},
		hooks.Field{Name: "thread", GoName: "Thread"})
	all := leaves(fields, reflect.TypeOf(id.New()).Elem())
	whole, unknown := suggest.Find("field", name, all, func(l leaf) string { return l.path })
	if unknown == nil {
		return whole, nil
	}
	var found []leaf
	var alike []string
	for _, l := range all {
		if strings.HasSuffix(strings.ToLower(l.path), "."+strings.ToLower(name)) {
			found = append(found, l)
			alike = append(alike, l.path)
		}
	}
	switch len(found) {
	case 0:
		return leaf{}, unknown
	case 1:
		return found[0], nil
	}
	return leaf{}, fmt.Errorf("%s could be %s", name, strings.Join(alike, " or "))
}

func leaves(fields []hooks.Field, of reflect.Type) []leaf {
	var all []leaf
	for _, field := range fields {
		member, _ := of.FieldByName(field.GoName)
		if field.Fields == nil {
			all = append(all, leaf{field.Name, field.Unit, member.Index, member.Type})
		}
		for _, inner := range leaves(field.Fields, member.Type) {
			inner.path = field.Name + "." + inner.path
			inner.index = slices.Concat(member.Index, inner.index)
			all = append(all, inner)
		}
	}
	return all
}

// comparer returns the function that orders the field's values against the written one.
func (l leaf) comparer(text string) (func(reflect.Value) int, error) {
	text = unquote(text)
	switch l.kind.Kind() {
	case reflect.String:
		return func(v reflect.Value) int { return cmp.Compare(v.String(), text) }, nil
	case reflect.Bool:
		want, err := strconv.ParseBool(text)
		rank := map[bool]int{true: 1}
		compare := func(v reflect.Value) int { return cmp.Compare(rank[v.Bool()], rank[want]) }
		return compare, notA(err, text, "truth value")
	case reflect.Float64:
		want, err := strconv.ParseFloat(text, 64)
		return func(v reflect.Value) int { return cmp.Compare(v.Float(), want) }, notA(err, text, "number")
	case reflect.Int64:
		want, err := l.parseTime(text)
		return func(v reflect.Value) int { return cmp.Compare(v.Int(), want) }, err
	case reflect.Uint32, reflect.Uint64:
		want, err := l.parseCount(text)
		return func(v reflect.Value) int { return cmp.Compare(v.Uint(), want) }, err
	default:
		return nil, errors.New("a list cannot be compared")
	}
}

func notA(err error, text, what string) error {
	if err != nil {
		return fmt.Errorf("%.100q is not a %s", text, what)
	}
	return nil
}

// parseTime takes a bare number in the field's own unit, or a time such as 1.5ms.
func (l leaf) parseTime(text string) (int64, error) {
	bare, err := strconv.ParseInt(text, 10, 64)
	tick, unitErr := units.ParseDuration("1" + l.unit)
	if err == nil || unitErr != nil {
		return bare, notA(err, text, "whole number")
	}
	nanos, err := units.ParseDuration(text)
	return nanos / tick, err
}

// parseCount takes a number, a size such as 64k, an address, or an enumeration's text.
func (l leaf) parseCount(text string) (uint64, error) {
	var address hooks.Address
	if address.UnmarshalText([]byte(text)) == nil {
		return uint64(address), nil
	}
	number, err := units.ParseSize(text)
	value := reflect.New(l.kind)
	named, enumerated := value.Interface().(fmt.Stringer)
	if err == nil || !enumerated || l.kind.Kind() != reflect.Uint32 {
		return number, err
	}
	const largestEnumerator = 31
	textOf := func(n uint64) string {
		value.Elem().SetUint(n)
		return named.String()
	}
	// Every unused number is called "unknown", which is a value only if it is asked for.
	var enumerators []uint64
	for n := range uint64(largestEnumerator + 1) {
		if textOf(n) != "unknown" || strings.EqualFold(text, "unknown") {
			enumerators = append(enumerators, n)
		}
	}
	return suggest.Find("value", text, enumerators, textOf)
}
