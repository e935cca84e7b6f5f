package hooks

import (
	"fmt"
	"reflect"
	"strings"
	"time"
)

// saidByStamp lists the fields that would only repeat the start of the line.
var saidByStamp = map[string]bool{
	"currentThread": true, "omrVMThread": true, "timestamp": true, "eventid": true,
	"omrVM": true, "OMR_VM": true, "portLibrary": true, "condYieldFromGCFunction": true,
}

// describe gives an event's time, thread and name, then its non-zero fields.
func describe(e Event) string {
	info := e.ID().Info()
	var line strings.Builder
	fmt.Fprintf(&line, "%v %q %s", time.Duration(e.At().Time), e.At().Thread, info.Short)
	for _, field := range describeFields(info.Fields, reflect.ValueOf(e).Elem()) {
		line.WriteString(" " + field)
	}
	return line.String()
}

func describeFields(fields []Field, payload reflect.Value) []string {
	var parts []string
	for _, f := range fields {
		value := payload.FieldByName(f.GoName)
		if !value.IsZero() && !saidByStamp[f.Name] {
			parts = append(parts, f.Name+"="+describeValue(f, value, payload))
		}
	}
	return parts
}

func describeValue(f Field, value, payload reflect.Value) string {
	if f.Fields != nil {
		return "{" + strings.Join(describeFields(f.Fields, value), " ") + "}"
	}
	switch v := value.Interface().(type) {
	case Address:
		return v.String()
	case ResizeReason:
		return fmt.Sprintf("%q", v.Text(payload.Interface().(HeapResize).ResizeType))
	case string, []string, fmt.Stringer:
		return fmt.Sprintf("%q", v)
	case float64:
		return fmt.Sprintf("%.4g", v)
	default:
		return fmt.Sprint(v)
	}
}
