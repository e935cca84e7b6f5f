package record

import (
	"encoding/json"
	"math"
	"reflect"
	"strconv"

	"github.com/heapsim/heapsim/hooks"
)

// An encoder appends a value as JSON. It gives what encoding/json would, several times as fast
// and with no allocation, because all that depends on the type alone is settled beforehand.
type encoder func(line []byte, value reflect.Value) []byte

func encoderOf(t reflect.Type) encoder {
	switch t {
	case reflect.TypeFor[hooks.Address]():
		return appendAddress
	case reflect.TypeFor[hooks.Flag]():
		return appendFlag
	}
	switch t.Kind() {
	case reflect.Struct:
		return structEncoder(t)
	case reflect.Uint32, reflect.Uint64:
		return func(line []byte, v reflect.Value) []byte { return strconv.AppendUint(line, v.Uint(), 10) }
	case reflect.Int64:
		return func(line []byte, v reflect.Value) []byte { return strconv.AppendInt(line, v.Int(), 10) }
	case reflect.Bool:
		return func(line []byte, v reflect.Value) []byte { return strconv.AppendBool(line, v.Bool()) }
	case reflect.String:
		return func(line []byte, v reflect.Value) []byte { return appendString(line, v.String()) }
	case reflect.Float64:
		return appendFloat
	default:
		return func(line []byte, v reflect.Value) []byte { return appendMarshalled(line, v.Interface()) }
	}
}

func structEncoder(t reflect.Type) encoder {
	type member struct {
		key    string // with the comma before it and the colon after
		index  int
		encode encoder
	}
	var members []member
	comma := ""
	for i := range t.NumField() {
		if name := t.Field(i).Tag.Get("json"); name != "-" {
			members = append(members, member{comma + `"` + name + `":`, i, encoderOf(t.Field(i).Type)})
			comma = ","
		}
	}
	return func(line []byte, v reflect.Value) []byte {
		line = append(line, '{')
		for i := range members {
			m := &members[i]
			line = m.encode(append(line, m.key...), v.Field(m.index))
		}
		return append(line, '}')
	}
}

func appendAddress(line []byte, v reflect.Value) []byte {
	return append(strconv.AppendUint(append(line, `"0x`...), v.Uint(), 16), '"')
}

func appendFlag(line []byte, v reflect.Value) []byte {
	if v.Bool() {
		return append(line, '1')
	}
	return append(line, '0')
}

// appendFloat writes the fewest digits that read back exactly. JSON has no NaN or infinity, so
// those are null, which reads back as 0.
func appendFloat(line []byte, v reflect.Value) []byte {
	if math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0) {
		return append(line, "null"...)
	}
	return strconv.AppendFloat(line, v.Float(), 'g', -1, 64)
}

func appendString(line []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return appendMarshalled(line, text)
		}
	}
	return append(append(append(line, '"'), text...), '"')
}

func appendMarshalled(line []byte, value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err) // payloads hold only numbers, strings and lists of them
	}
	return append(line, text...)
}
