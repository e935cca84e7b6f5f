package record

import (
	"encoding/json"
	"fmt"
	"reflect"
	"time"

	"github.com/heapsim/heapsim/hooks"
)

// dateLayout is how the current log format writes a date.
const dateLayout = "2006-01-02T15:04:05.000"

// restoreKnown gives an event that was read from a log its date, and the set of fields that are not null.
func restoreKnown(event hooks.Event, line *envelope) error {
	at := event.At()
	at.Known = &hooks.FieldSet{}
	if line.Date != "" {
		date, err := time.Parse(dateLayout, line.Date)
		if err != nil {
			return fmt.Errorf("date %.40q is not like %s", line.Date, dateLayout)
		}
		at.Date = date.UnixMilli()
	}
	if line.Allocated != nil {
		at.Known.Add(event, &at.Allocated)
	}
	if line.Thread != nil {
		at.Known.Add(event, &at.Thread)
	}
	var data map[string]any
	err := json.Unmarshal(line.Data, &data)
	addKnown(event, reflect.ValueOf(event).Elem(), data)
	return err
}

func addKnown(event hooks.Event, payload reflect.Value, data map[string]any) {
	for field, value := range payload.Fields() {
		name := field.Tag.Get("json")
		switch given := data[name].(type) {
		case nil:
		case map[string]any:
			if value.Kind() == reflect.Struct && name != "-" {
				addKnown(event, value, given)
			}
		default:
			if name != "-" {
				event.At().Known.Add(event, value.Addr().Interface())
			}
		}
	}
}
