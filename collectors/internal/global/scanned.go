package global

// perPass has a figure for each of the two passes of card cleaning. The first pass includes all the
// tracing before it.
type perPass [2]uint64

func (p perPass) sum() uint64 { return p[0] + p[1] }

// scannedBytes is the work of a concurrent cycle. Bytes are "traced" if their object came from a work
// packet, and "cleaned" if it was found on a dirty card.
type scannedBytes struct {
	mutatorTraced, mutatorCleaned uint64
	helperTraced, helperCleaned   uint64

	// In the closing pause: in emptying the packets of a halted cycle, and in the last card cleaning.
	afterHalt                 uint64
	finalTraced, finalCleaned uint64

	inSecondPass                      bool
	firstPassTraced, firstPassCleaned uint64 // set as the second pass begins
}

// These five leave out the closing pause.
func (s *scannedBytes) traced() uint64     { return s.mutatorTraced + s.helperTraced }
func (s *scannedBytes) cleaned() uint64    { return s.mutatorCleaned + s.helperCleaned }
func (s *scannedBytes) byMutators() uint64 { return s.mutatorTraced + s.mutatorCleaned }
func (s *scannedBytes) byHelpers() uint64  { return s.helperTraced + s.helperCleaned }
func (s *scannedBytes) total() uint64      { return s.traced() + s.cleaned() }

func (s *scannedBytes) startSecondPass() {
	s.inSecondPass = true
	s.firstPassTraced = s.traced()
	s.firstPassCleaned = s.cleaned()
}

// byPass splits the tracing and the cleaning between the two passes.
func (s *scannedBytes) byPass() (traced, cleaned perPass) {
	if !s.inSecondPass {
		return perPass{s.traced()}, perPass{s.cleaned()}
	}
	traced = perPass{s.firstPassTraced, s.traced() - s.firstPassTraced}
	cleaned = perPass{s.firstPassCleaned, s.cleaned() - s.firstPassCleaned}
	return traced, cleaned
}
