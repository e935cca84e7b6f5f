package whatif

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestACandidateReplacesOnlyWhatIsSearched(t *testing.T) {
	for present, kept := range map[string]string{
		"-Xgcpolicy:balanced -Xms1g -XX:MaxHeapSize=2g -Xsoftmx1g -Xmns8m -Xmox1g": "",
		"-Xmso256k -Xmxcl100 -Xmoi4m -Xmaxf0.7":                                    "-Xmso256k -Xmxcl100 -Xmoi4m -Xmaxf0.7",
		"-Xgc:noConcurrentScavenge -Xgc:tenureAge=3,noAdaptiveTenure":              "",
		"-Xgc:scvTenureAge=3,noConcurrentMark":                                     "-Xgc:noConcurrentMark",
		"-Xgc:scvTiltRatioMax=70,concurrentScavenge,noConcurrentMark":              "-Xgc:scvTiltRatioMax=70,noConcurrentMark",
	} {
		line := candidate{policy: "gencon", heap: 64 << 20}.options(strings.Fields(present))
		assert.Equal(t, strings.Fields("-Xgcpolicy:gencon -Xms64m -Xmx64m "+kept), line, present)
	}
}
