package record

import (
	"encoding/json"
	"reflect"

	"github.com/heapsim/heapsim/hooks"
)

//go:generate go test -run PublishedSchema -hooktest.update

type object = map[string]any

// Schema returns a JSON Schema (draft 2020-12) that each line of a recording satisfies. It is
// made from the catalogue, and allows members that it does not know, as readers should.
func Schema() []byte {
	definitions := object{"header": headerSchema(), "trailer": trailerSchema()}
	var names []string
	var payloads []object
	for _, info := range hooks.Catalogue() {
		payload := structSchema(info.Fields, reflect.TypeOf(info.ID.New()).Elem(), definitions)
		payload["description"] = "Fires " + info.When + "."
		definitions[info.Name] = payload
		names = append(names, info.Name)
		payloads = append(payloads, object{
			"if":   object{"properties": object{"hook": object{"const": info.Name}}},
			"then": object{"properties": object{"data": reference(info.Name)}},
		})
	}
	definitions["event"] = eventSchema(names, payloads)
	text, err := json.MarshalIndent(object{
		"$schema": "https://json-schema.org/draft/2020-12/schema",
		"title":   "One line of a heapsim recording",
		"description": "Generated from the hook catalogue. A recording is a header, its events and a" +
			" trailer, one to a line.",
		"type":  "object",
		"if":    object{"required": []string{"hook"}},
		"then":  reference("event"),
		"else":  object{"oneOf": []object{reference("header"), reference("trailer")}},
		"$defs": definitions,
	}, "", " ")
	if err != nil {
		panic(err) // maps of strings, numbers and lists always marshal
	}
	return append(text, '\n')
}

func reference(name string) object { return object{"$ref": "#/$defs/" + name} }

func typed(kind, description string) object { return object{"type": kind, "description": description} }

// orNull allows a value to be unknown.
func orNull(schema object) object {
	schema["type"] = []any{schema["type"], "null"}
	return schema
}

func count(description string) object {
	return object{"type": "integer", "minimum": 0, "description": description}
}

func texts(description string) object {
	return object{"type": "array", "items": object{"type": "string"}, "description": description}
}

func headerSchema() object {
	return object{"required": []string{"format", "version"}, "properties": object{
		"format":     object{"const": Format},
		"version":    object{"const": Version},
		"scenario":   typed("string", "the scenario, if one was named"),
		"collector":  typed("string", "the collector"),
		"workload":   typed("string", "the workload or trace"),
		"options":    texts("the JVM options"),
		"seed":       count("the random seed"),
		"args":       texts("the arguments with which sim makes the same run again"),
		"logVersion": typed("string", "the version attribute of the run's verbose log"),
		"hooks":      texts("the hooks that were recorded, by their short names"),

		"reconstructed": typed("boolean", "the events were read from a verbose GC log, and what it did not tell is null"),
		"partialHooks":  texts("the hooks that the log shows only at times"),
		"joined":        typed("boolean", "the log begins at some pause of its run, and not at the start"),
	}}
}

func trailerSchema() object {
	return object{"required": []string{"end"}, "properties": object{
		"end":     object{"const": true},
		"events":  count("the number of events in the file"),
		"outcome": typed("string", "how the run ended"),
		"summary": typed("object", "the run's summary, as sim -json prints it"),
	}}
}

func eventSchema(names []string, payloads []object) object {
	return object{
		"required": []string{"seq", "hook", "time", "allocated", "thread", "data"},
		"allOf":    payloads,
		"properties": object{
			"seq":       object{"type": "integer", "minimum": 1, "description": "the event's place in the file, from 1"},
			"hook":      object{"enum": names},
			"time":      count("virtual nanoseconds since the run began; never falls"),
			"allocated": orNull(count("bytes allocated so far")),
			"thread":    orNull(typed("string", "the name of the firing thread")),
			"date":      typed("string", "the local date that the log gave, in a reconstructed recording"),
			"data":      typed("object", "the payload"),
		},
	}
}

// structSchema describes a payload, and adds the structures inside it to the definitions.
func structSchema(fields []hooks.Field, t reflect.Type, definitions object) object {
	properties := object{}
	required := []string{}
	for _, field := range fields {
		member, _ := t.FieldByName(field.GoName)
		schema := orNull(valueSchema(member.Type))
		if field.Fields != nil {
			definitions[field.Type] = orNull(structSchema(field.Fields, member.Type, definitions))
			schema = reference(field.Type)
		}
		schema["description"] = field.Doc
		if field.Unit != "" {
			schema["description"] = field.Doc + " (" + field.Unit + ")"
		}
		properties[field.Name] = schema
		required = append(required, field.Name)
	}
	return object{"type": "object", "properties": properties, "required": required}
}

func valueSchema(t reflect.Type) object {
	switch t {
	case reflect.TypeFor[hooks.Address]():
		return object{"type": "string", "pattern": "^0x[0-9a-f]+$"}
	case reflect.TypeFor[hooks.Flag]():
		return object{"type": "integer", "minimum": 0, "maximum": 1}
	}
	switch t.Kind() {
	case reflect.Bool:
		return object{"type": "boolean"}
	case reflect.String:
		return object{"type": "string"}
	case reflect.Float64:
		return object{"type": "number"}
	case reflect.Int64:
		return object{"type": "integer"}
	case reflect.Slice:
		return object{"type": "array", "items": valueSchema(t.Elem())}
	default:
		return object{"type": "integer", "minimum": 0}
	}
}
