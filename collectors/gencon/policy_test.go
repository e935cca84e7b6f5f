package gencon_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/vm"
)

// startGencon returns the first sizes of the nursery and tenure, in KiB.
func startGencon(t *testing.T, options string) (sizes [2]uint64, err error) {
	t.Helper()
	_, err = heapsim.Run(t.Context(), heapsim.Config{
		Collector: "gencon", Options: strings.Fields(options), Program: func(*vm.Thread) error { return nil },
		Observer: vm.Observer{Start: func(v *vm.VM) {
			usage := v.EndData().CommonData
			sizes = [2]uint64{usage.NurseryTotalBytes >> 10, usage.TenureTotalBytes >> 10}
		}},
	})
	return sizes, err
}

func TestGenconDividesTheHeap(t *testing.T) {
	for options, want := range map[string][2]uint64{
		"":                           {2048, 6144},
		"-Xmx4m":                     {2048, 2048},
		"-Xmx64m -Xmnx1m":            {1024, 6144},
		"-Xmx64m -Xgc:regionSize=2m": {4096, 6144},
		"-Xmx1m":                     {512, 512},
		"-Xms64m":                    {16384, 49152},
		"-Xms1100k":                  {512, 576},
		"-Xmn1m":                     {1024, 6144},
		"-Xmn32m -Xmx36m":            {32768, 4096},
		"-Xms16m -Xmn1000k":          {896, 15488},
		"-Xms16m -Xmos10m":           {6144, 10240},
		"-Xmos12m":                   {4096, 12288},
		"-Xms16m -Xmnx1m":            {1024, 15360},
		"-Xms16m -Xmox4m":            {12288, 4096},
		"-Xms16m -Xmns4m -Xmos12m":   {4096, 12288},
		"-Xmx4m -Xmo1m":              {512, 1024},
		"-Xmx64m -Xmnx1m -Xmox512k":  {1024, 512},
	} {
		got, err := startGencon(t, options)
		require.NoError(t, err, options)
		assert.Equal(t, want, got, options)
	}
}

func TestGenconRefusesWhatTheVMRefuses(t *testing.T) {
	for options, want := range map[string]string{
		"-Xmn256k":               "-Xmn256k is too small: it must be at least 512k",
		"-Xmox100k":              "-Xmox100k is too small: it must be at least 512k",
		"-Xms512k":               "-Xms512k is too small",
		"-Xmx8m -Xmnx9m":         "-Xmnx9m is above -Xmx8m",
		"-Xmx8m -Xmn8m":          "with -Xmn8m, -Xmx8m has no room",
		"-Xms8m -Xmns9m":         "-Xmns9m is above -Xms8m",
		"-Xms8m -Xmos9m":         "-Xmos9m is above -Xms8m",
		"-Xms8m -Xmns2m -Xmos4m": "-Xmns2m and -Xmos4m add up to 6.00 MiB",
		"-Xms8m -Xmnx2m -Xmox4m": "the nursery and tenure cannot add up to -Xms8m",
		"-Xmx8m -Xmnx4m -Xmox5m": "-Xmnx4m and -Xmox5m add up to more than -Xmx8m",
		"-Xgc:concurrentSweep":   "-Xgc:concurrentSweep cannot be used",
	} {
		_, err := startGencon(t, options)
		require.ErrorAs(t, err, new(*heapsim.UsageError), options)
		assert.ErrorContains(t, err, want)
	}
}

func TestAHeapOneRegionShortOfItsMaximumDoesNotThrash(t *testing.T) {
	result, err := heapsim.Run(t.Context(), heapsim.Config{
		Workload: "mixed:total=8m,live=1m,threads=1,leak=0.3", CPUs: 1, StopAfter: 5 * time.Second,
		Options: []string{"-Xmx4m", "-Xmo1500k", "-Xgc:scvTenureAge=2"},
	})
	require.NoError(t, err)
	assert.Equal(t, heapsim.OutOfMemory, result.Outcome)
}
