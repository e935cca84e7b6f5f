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

// A structEncoder is the encoder of a payload, or of a structure inside one.
type structEncoder []member

type member struct {
	key   string // with the comma before it and the colon after
	index int
	// Either encode or inner is set.
	encode encoder
	inner  structEncoder
}

func structEncoderOf(t reflect.Type) structEncoder {
	var members structEncoder
	comma := ""
	for i := range t.NumField() {
		field := t.Field(i)
		name := field.Tag.Get("json")
		if name == "-" {
			continue
		}
		m := member{key: comma + `"` + name + `":`, index: i}
		if field.Type.Kind() == reflect.Struct {
			m.inner = structEncoderOf(field.Type)
		} else {
			m.encode = encoderOf(field.Type)
		}
		members = append(members, m)
		comma = ","
	}
	return members
}

// appendTo writes v, a part of e, with null for what e does not know.
func (members structEncoder) appendTo(line []byte, v reflect.Value, e hooks.Event) []byte {
	partly := e.At().Known != nil
	line = append(line, '{')
	for i := range members {
		m := &members[i]
		line = append(line, m.key...)
		switch field := v.Field(m.index); {
		case partly && !hooks.Knows(e, field.Addr().Interface()):
			line = append(line, "null"...)
		case m.inner != nil:
			line = m.inner.appendTo(line, field, e)
		default:
			line = m.encode(line, field)
		}
	}
	return append(line, '}')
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
