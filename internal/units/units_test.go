package units

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParseSize(t *testing.T) {
	for text, want := range map[string]uint64{
		"0": 0, "010": 10, "12b": 12, "4k": 4096, "64M": 64 * MiB, " 1.5g ": 1536 * MiB, "2 TiB": 2 * TiB,
		"3MB": 3 * MiB, "0.1k": 102, "18446744073709551615": math.MaxUint64,
	} {
		got, err := ParseSize(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{
		"", "k", "-1", "1.5", "1e3", "0x10", "1kk", "1,000", "16777216t", "18446744073709551616",
	} {
		_, err := ParseSize(text)
		assert.ErrorContains(t, err, `"`+text+`"`)
	}
}

func TestParseDuration(t *testing.T) {
	for text, want := range map[string]int64{"0": 0, "250us": 250e3, "1.5MS": 1.5e6, "1m30s": 90e9} {
		got, err := ParseDuration(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"", "5", "-1s", "soon", "9999999h"} {
		_, err := ParseDuration(text)
		assert.Error(t, err, text)
	}
}

func TestFormats(t *testing.T) {
	for want, got := range map[string]string{
		"0 B": FormatSize(0), "1023 B": FormatSize(1023), "1.50 KiB": FormatSize(1536),
		"1.00 MiB": FormatSize(MiB - 1), "64.0 GiB": FormatSize(64 * GiB), "256 MiB": FormatSize(256 * MiB),
		"40 ns": FormatDuration(40), "1.25 ms": FormatDuration(1_250_000), "10.0 µs": FormatDuration(9_999),
		"3599 s": FormatDuration(3599 * time.Second), "5 h 27 min": FormatDuration(19640 * time.Second),
		"2 h 0 min": FormatDuration(7199 * time.Second), "1,000 d 3 h": FormatDuration(24003 * time.Hour),
		"-2.00 s": FormatDuration(-2 * time.Second),
		"999":     FormatCount(999), "1,234,567": FormatCount(1234567),
		"0": OptionSize(0), "1536k": OptionSize(1536 * KiB), "1024t": OptionSize(1024 * TiB), "100": OptionSize(100),
	} {
		assert.Equal(t, want, got)
	}
}

func FuzzParseSize(f *testing.F) {
	f.Add("1.5GiB")
	f.Fuzz(func(t *testing.T, text string) {
		if size, err := ParseSize(text); err == nil {
			again, err := ParseSize(OptionSize(size))
			require.NoError(t, err)
			assert.Equal(t, size, again)
		}
	})
}
