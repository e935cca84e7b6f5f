package mark

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestASnapshotMarkerHasFourTimesThePackets(t *testing.T) {
	const maxHeap = 1 << 30
	assert.Equal(t, 520, newPacketPool(Config{}, maxHeap, 1).total)
	assert.Equal(t, 2095, newPacketPool(Config{Snapshot: true}, maxHeap, 1).total)
	assert.Equal(t, 100, newPacketPool(Config{Snapshot: true, Packets: 100}, maxHeap, 1).total)
}
