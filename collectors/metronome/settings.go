package metronome

import (
	"errors"
	"fmt"
	"time"
)

// Bounds on the settings, which keep sums of times from overflowing.
const (
	// MaxBeat is the longest beat.
	MaxBeat = time.Hour
	// MaxWindow is the longest window.
	MaxWindow = beatsPerWindow * MaxBeat
)

const (
	defaultBeat    = 3 * time.Millisecond
	beatsPerWindow = 20
	// maxHeadroom is in bytes. It is above any heap, and can be added to the bytes in use without overflow.
	maxHeadroom = 1 << 62
)

// Settings are metronome's options. Start from [DefaultSettings].
type Settings struct {
	// Beat is the length of a quantum, and the least that the application runs between two.
	Beat time.Duration
	// Window is the time over which utilisation is kept. Zero means 20 beats.
	Window time.Duration
	// TargetUtilization is the percent of every window that belongs to the application.
	TargetUtilization int
	// Trigger is the bytes in use above which a cycle starts. Zero means half the heap.
	Trigger uint64
	// Headroom is the least bytes between what a cycle leaves in use and the next trigger.
	Headroom uint64
	// SynchronousOnExhaustion has a failed allocation finish the cycle in one pause. Without it,
	// the allocation gets three ordinary quanta before it fails.
	SynchronousOnExhaustion bool
	// WorkPackets is the size of the marking work list. Zero sizes it from the heap.
	WorkPackets int
}

// DefaultSettings are OpenJ9's defaults.
func DefaultSettings() Settings {
	return Settings{Beat: defaultBeat, TargetUtilization: 70, Headroom: 1 << 20, SynchronousOnExhaustion: true}
}

func (s *Settings) check() error {
	switch {
	case s.Beat < time.Millisecond || s.Beat > MaxBeat:
		return fmt.Errorf("metronome's beat must be from 1ms to %v", MaxBeat)
	case s.Window < 0 || s.Window > MaxWindow:
		return fmt.Errorf("metronome's window must be from 0 to %v", MaxWindow)
	case s.TargetUtilization < 1 || s.TargetUtilization > 99:
		return errors.New("metronome's target utilisation must be from 1 to 99 percent")
	case s.WorkPackets < 0:
		return errors.New("the number of work packets is negative")
	}
	return nil
}

// resolve fills in the values that follow from others.
func (s *Settings) resolve(heapSize uint64) {
	if s.Window == 0 {
		s.Window = beatsPerWindow * s.Beat
	}
	if s.Trigger == 0 {
		s.Trigger = heapSize / 2
	}
	s.Headroom = min(s.Headroom, maxHeadroom)
}
