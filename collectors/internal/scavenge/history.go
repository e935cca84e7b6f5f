package scavenge

import "math"

const (
	// historyLength is how many scavenges the strategies remember, the current one included
	// (SCAVENGER_FLIP_HISTORY_SIZE).
	historyLength = 16
	// nearlyAll is the survival rate at which copying an age once more is not worth it
	// (scvTenureStrategySurvivalThreshold).
	nearlyAll = 0.99
	// samplePerScale is the bytes, for each step of the scale, that hold enough records to tell whether
	// 1% of them die. Of a few hundred, none may die by chance.
	samplePerScale = 512 << 10
)

// bytesByAge is indexed by the age that objects reached in a scavenge, which is one more than they had.
type bytesByAge [MaxAge + 2]uint64

// census is the bytes that one scavenge copied. Its flipped[0] is the bytes allocated between that
// scavenge and the next, so that flipped is all that the next finds in the nursery.
type census struct{ flipped, tenured bytesByAge }

func (c *census) survived(age int) uint64 { return c.flipped[age] + c.tenured[age] }

// history is the censuses of recent scavenges, indexed by how many scavenges ago. The current one is 0.
type history [historyLength]census

func (h *history) advance() {
	copy(h[1:], h[:])
	h[0] = census{}
}

// noteAllocated takes the bytes that were allocated before the current scavenge.
func (h *history) noteAllocated(bytes uint64) { h[1].flipped[0] = bytes }

// survival is the share that lived of the bytes that entered a past scavenge at an age. It is not
// known if there were none. Earlier scavenges count too, until the sample has that many bytes.
func (h *history) survival(ago, age int, sample uint64) (rate float64, known bool) {
	entered, survived := h[ago+1].flipped[age], h[ago].survived(age+1)
	if entered == 0 {
		return 0, false
	}
	for ago++; entered < sample && ago < historyLength-1; ago++ {
		entered += h[ago+1].flipped[age]
		survived += h[ago].survived(age + 1)
	}
	return float64(survived) / float64(entered), true
}

// immortalAges is the History strategy: ages that nearly all survived in every recorded scavenge.
//
// Upstream: MM_Scavenger::calculateTenureMaskUsingHistory.
func (h *history) immortalAges(sample uint64) (mask ageMask) {
	for age := range MaxAge {
		if h.alwaysSurvived(age, sample) {
			mask |= 1 << age
		}
	}
	return mask
}

func (h *history) alwaysSurvived(age int, sample uint64) bool {
	for ago := 1; ago < historyLength-1; ago++ {
		if rate, known := h.survival(ago, age, sample); !known || rate < nearlyAll {
			return false
		}
	}
	return true
}

// settledCohorts is the Lookback strategy. A cohort is the objects that now have one age. One of the
// usual size must have come whole through the last scavenge, and each halving asks for one more.
//
// Upstream: MM_Scavenger::calculateTenureMaskUsingLookback.
func (h *history) settledCohorts(sample uint64) (mask ageMask) {
	usual := h.usualCohort()
	for age, cohort := range h[1].flipped {
		scavenges := 1
		for size := usual; scavenges < historyLength-1 && cohort < size; size /= 2 {
			scavenges++
		}
		if scavenges < age && h.cameThrough(age, scavenges, sample) {
			mask |= 1 << age
		}
	}
	return mask
}

// agesSeenToSurvive are those of the cohorts that the last scavenge found in the nursery, and left there.
func (h *history) agesSeenToSurvive() (mask ageMask) {
	for age := 1; age <= MaxAge; age++ {
		if h[2].flipped[age-1] > 0 && h[1].flipped[age] > 0 {
			mask |= 1 << age
		}
	}
	return mask
}

// cameThrough reports whether a cohort stayed in the nursery, nearly whole, in that many scavenges.
func (h *history) cameThrough(age, scavenges int, sample uint64) bool {
	for ago := 1; ago <= scavenges; ago++ {
		ageThen := age - ago
		rate, known := h.survival(ago, ageThen, sample)
		if known && (rate < nearlyAll || h[ago].flipped[ageThen+1] == 0) {
			return false
		}
	}
	return true
}

// usualCohort is a standard deviation under the mean bytes of first-time survivors.
func (h *history) usualCohort() uint64 {
	var sum, squares, count float64
	for ago := 1; ago < historyLength; ago++ {
		if size := h[ago].survived(1); size > 0 {
			sum += float64(size)
			count++
		}
	}
	if count == 0 {
		return 0
	}
	mean := sum / count
	for ago := 1; ago < historyLength; ago++ {
		if size := float64(h[ago].survived(1)); size > 0 {
			squares += float64((size - mean) * (size - mean))
		}
	}
	return uint64(max(0, mean-math.Sqrt(squares/count)))
}
