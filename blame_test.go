package heapsim_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
)

func TestABadSettingOfAWorkloadFileHasItsLine(t *testing.T) {
	for _, c := range []struct {
		settings string
		options  []string
		want     string
	}{
		{"heap: 512k", nil, `w.yaml: line 3: heap: 512k stands for -Xms512k: .*at least 1m`},
		{"\nheap: 100t", nil, `w.yaml: line 4: heap: 100t .*at most 1t`},
		{"options: -Xmx8m\ncollector: gencom", nil, `w.yaml: line 4: unknown collector "gencom"`},
		{"collector: gencom", []string{"-Xgcpolicy:gencon"}, `w.yaml: line 3: unknown collector "gencom"`},
		{"options:\n- -Xmx8m\n- -Xbogus\n- -Xmn1m", nil, `w.yaml: line 5: .*-Xbogus`},
		{"options: [-Xmxx]", nil, `w.yaml: line 3: -Xmxx`},
		{"heap: 8m\noptions: -Xmx8m -Xmnfoo", nil, `w.yaml: line 4: .*-Xmnfoo`},
		{"options:\n- -Xgcthreads2\n- -Xmx8m\n- -Xms64m", []string{"-Xgcthreads1"}, `w.yaml: line 6: .*-Xms64m`},
		{"heap: 8m\noptions: -Xgcthreads2", []string{"-Xms16m", "-Xmx8m"}, `^[^/\\]*-Xms16m`},
	} {
		path := workloadFile(t, "workload: demo\n"+c.settings)
		_, err := heapsim.Prepare(heapsim.Config{Workload: path, Options: c.options})
		var usage *heapsim.UsageError
		require.ErrorAs(t, err, &usage, c.settings)
		assert.Regexp(t, c.want, err.Error())
	}
}
