// Package hooks defines the 104 events of the OpenJ9 and OMR memory manager,
// and delivers them to listeners.
//
// A [Hooks] value has a field for each event:
//
//	h.ScavengeEnd.Subscribe(func(e *hooks.ScavengeEnd) { ... })
//
// [Hooks.SubscribeAll] and [Hooks.SubscribeNamed] take many events at once, and
// [Catalogue] describes them all.
//
// Listeners run synchronously on the firing thread, and share one payload. The
// payload is reused after the call: to keep an event, copy it or use [Clone].
//
// Payloads hold every field of upstream's definition files. Where upstream's
// log writers look inside the collector, an event has further fields, marked
// as extensions, so that a log can be written from the events alone.
package hooks

//go:generate go run ./internal/gen
//go:generate go test -run TestReferencePage -update
