package hooks

import "strings"

// Family is a group of policies whose events follow the same rules of order. A listener that
// treats policies differently asks [FamilyOf] about the GCPolicy of [Initialized].
type Family int

// The families.
const (
	FamilyOther        Family = iota // a collector that is not one of upstream's
	FamilyFlat                       // one space, marked in a pause or concurrently: optthruput and optavgpause
	FamilyGenerational               // a scavenged nursery over such a space: gencon
	FamilyNoGC                       // a flat heap that is never collected
	FamilyBalanced                   // regions, partial collections and a global mark phase
	FamilyMetronome                  // cycles cut into short quanta
)

// FamilyOf returns the family of a policy, named in any case, with or without "-Xgcpolicy:".
// An unknown name gives [FamilyOther].
func FamilyOf(policy string) Family {
	return familiesByPolicy[strings.TrimPrefix(strings.ToLower(policy), "-xgcpolicy:")]
}
