package hooks

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALiveEventKnowsEveryField(t *testing.T) {
	e := &ScavengeEnd{}
	assert.True(t, Knows(e, &e.Stats.Backout))
}

func TestAReadEventKnowsOnlyWhatWasAdded(t *testing.T) {
	e := &ScavengeEnd{Stamp: Stamp{Known: &FieldSet{}}}
	e.Known.Add(e, &e.Stats.Flipped)
	e.Known.Add(e, &e.Stats.ScanCacheOverflow)

	clone := Clone(e).(*ScavengeEnd)
	assert.True(t, Knows(clone, &clone.Stats.Flipped.Bytes))
	assert.True(t, Knows(clone, &clone.Stats), "a structure is known if any of it is")
	assert.True(t, Knows(clone, &clone.Stats.ScanCacheOverflow))
	assert.False(t, Knows(clone, &clone.Stats.Backout), "the next byte")
	assert.False(t, Knows(clone, &clone.Stats.Tenured))
}

func TestASetHasRoomForEveryEvent(t *testing.T) {
	for id := range ID(Count) {
		assert.LessOrEqual(t, int(reflect.TypeOf(id.New()).Elem().Size()), maxEventBytes, id)
	}
}
