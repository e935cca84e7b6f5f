package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/heapsim/heapsim/hooks"
)

// payload is an event's fields, less those that its source did not tell.
type payload struct{ event hooks.Event }

// MarshalJSON keeps the order of the fields.
func (p payload) MarshalJSON() ([]byte, error) {
	if !fromLog(p.event) {
		return json.Marshal(p.event)
	}
	var out bytes.Buffer
	err := p.write(&out, reflect.ValueOf(p.event).Elem())
	return out.Bytes(), err
}

// write writes the event, or a part of it.
func (p payload) write(out *bytes.Buffer, part reflect.Value) error {
	if part.Kind() == reflect.String {
		return json.NewEncoder(out).Encode(clip(part.String(), maxName))
	}
	if part.Kind() != reflect.Struct {
		return json.NewEncoder(out).Encode(part.Interface())
	}
	out.WriteString("{")
	separator := ""
	for field, value := range part.Fields() {
		name := field.Tag.Get("json")
		if name == "-" || !hooks.Knows(p.event, value.Addr().Interface()) {
			continue
		}
		fmt.Fprintf(out, "%s%q:", separator, name)
		separator = ","
		if err := p.write(out, value); err != nil {
			return err
		}
	}
	out.WriteString("}")
	return nil
}
