package balanced

import (
	"math"
	"time"

	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// A pause is predicted to grow with the logarithm of 1 + eden/pauseScaleBytes.
//
// Upstream: MM_SchedulingDelegate::predictPgcTime.
const (
	pauseScaleBytes = 1e9
	// minPredictedPause is the pause for an eden of one region, and the least that is predicted.
	minPredictedPause = 5 * time.Millisecond
	// defaultPauseSlope is the pause for each unit of that logarithm, until a slope has been fitted. It is
	// 1/ln(1.0001) ms, rounded, from the first value of _pgcTimeIncreasePerEdenFactor.
	defaultPauseSlope = 10 * time.Second
)

// A pause over the target scores pausePenaltyBase to the power of the milliseconds by which it is
// over. That reaches maxPauseScore, a percent, at about 300 ms.
//
// Upstream: MM_SchedulingDelegate::mapPgcPauseOverheadToPgcCPUOverhead.
const (
	pausePenaltyBase = 1.0156
	maxPauseScore    = 100
)

// The search tries edenSamples sizes. One must score under requiredScoreShare of the present size's
// score to replace it.
//
// Upstream: MM_SchedulingDelegate::calculateRecommendedEdenChangeForExpandedHeap.
const (
	edenSamples        = 100
	requiredScoreShare = 0.975
)

// edenModel predicts what another size of eden would cost in a heap that cannot grow. A larger one
// makes partial collections rarer and longer. It also leaves the old regions less room, so global
// mark phases come sooner. Times are in nanoseconds, and a change is in bytes.
type edenModel struct {
	edenBytes        float64
	spareBytes       float64 // the free memory that eden could take from the old regions
	pause            float64 // of one partial collection
	pauseSlope       float64 // its rise for each unit of logSize
	programTime      float64 // between two of them
	phaseCost        float64 // of one global mark phase
	partialsPerPhase float64
}

func logSize(edenBytes float64) float64 { return exact.Log(1 + edenBytes/pauseScaleBytes) }

// pauseSlope is that of the curve through minPredictedPause at one region and the pause at eden. There
// is none unless eden and the pause are both larger.
//
// Upstream: MM_SchedulingDelegate::updatePgcTimePrediction.
func pauseSlope(edenBytes, regionBytes uint64, pause time.Duration) (slope float64, ok bool) {
	if edenBytes <= regionBytes || pause <= minPredictedPause {
		return 0, false
	}
	return float64(pause-minPredictedPause) / (logSize(float64(edenBytes)) - logSize(float64(regionBytes))), true
}

// predictedPause follows that curve from the present pause.
//
// Upstream: MM_SchedulingDelegate::predictPgcTime.
func (m edenModel) predictedPause(change float64) float64 {
	longer := float64(m.pauseSlope * (logSize(m.edenBytes+change) - logSize(m.edenBytes)))
	return max(m.pause+longer, float64(minPredictedPause))
}

// predictedOverhead is the percent of the time in collection, from one global mark phase to the next.
//
// Upstream: MM_SchedulingDelegate::predictCpuOverheadForEdenSize.
func (m edenModel) predictedOverhead(change float64) float64 {
	partials := m.partialsPerPhase * (m.spareBytes - change) / m.spareBytes
	collecting := m.phaseCost + float64(partials*m.predictedPause(change))
	running := float64(partials*m.programTime) * (m.edenBytes + change) / m.edenBytes
	return 100 * collecting / (collecting + running)
}

// pauseScore puts a pause, in nanoseconds, on the scale of the percent of time in collection. Any
// pause within the target scores the middle of the band.
//
// Upstream: MM_SchedulingDelegate::mapPgcPauseOverheadToPgcCPUOverhead.
func (s EdenSettings) pauseScore(pause float64) float64 {
	middle := float64(s.MinTime+s.MaxTime) / 2
	millisOver := math.Floor((pause - float64(s.TargetPause)) / float64(time.Millisecond))
	if millisOver > 0 {
		return min(middle-1+exact.Pow(pausePenaltyBase, millisOver), maxPauseScore)
	}
	return middle
}

// modelScore blends the overhead that is predicted for a change with the score of its pause. Lower is better.
//
// Upstream: MM_SchedulingDelegate::calculateHybridEdenOverhead.
func (s EdenSettings) modelScore(m edenModel, change, pause float64) float64 {
	return exact.Average(m.predictedOverhead(change), s.pauseScore(pause), edenOverheadWeight)
}

// bestChange is the change to eden, in bytes, that scores best. It is 0 unless that is clearly better
// than no change. The sizes tried are evenly spaced, from all the spare memory down to no eden.
//
// Upstream: MM_SchedulingDelegate::calculateRecommendedEdenChangeForExpandedHeap.
func (s EdenSettings) bestChange(m edenModel) (float64, vm.Decision) {
	presentScore := s.modelScore(m, 0, m.pause)
	best := 0.0
	bestScore := float64(presentScore * requiredScoreShare)
	for i := range edenSamples {
		change := m.spareBytes - float64(i)*(m.spareBytes+m.edenBytes)/edenSamples
		if score := s.modelScore(m, change, m.predictedPause(change)); score < bestScore {
			best = change
			bestScore = score
		}
	}

	eden := vm.Bytes("eden", uint64(m.edenBytes))
	present := vm.Count("present", presentScore)
	if best == 0 {
		return 0, vm.Decide(edenTopic, "keep",
			"The heap is fully grown, and no other eden is predicted to cost clearly less than "+
				"the {present} points of time and pause that {eden} does.", eden, present).RoutineIf(true)
	}
	outcome := "grow"
	if best < 0 {
		outcome = "shrink"
	}
	return best, vm.Decide(edenTopic, outcome,
		"The heap is fully grown. An eden of {best} is predicted to cost {least} points of time and pause, "+
			"and the present {eden} costs {present}, so eden moves toward it.",
		eden, present, vm.Bytes("best", uint64(m.edenBytes+best)), vm.Count("least", bestScore))
}
