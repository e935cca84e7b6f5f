package garcosim

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// readAll returns the operations with the fields that have no meaning cleared.
func readAll(source io.Reader) ([]Op, error) {
	var all []Op
	for r := NewReader(source); ; {
		ops, err := r.Next()
		for _, op := range ops {
			if op.Kind != Allocate {
				op.Size = 0
			}
			if op.Kind != Store && op.Kind != StoreStatic {
				op.Target = 0
			}
			if op.Kind == AddRoot || op.Kind == RemoveRoot || op.Kind == Touch {
				op.Index = 0
			}
			all = append(all, op)
		}
		if errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return all, err
		}
	}
}

func TestLegalLines(t *testing.T) {
	allocate := Op{Kind: Allocate, Thread: 5, Object: 1, Size: 114, Index: 8}
	for line, want := range map[string]Op{
		"a T5 O1 S114 N8 C6":                allocate,
		"a T5 O1 C1 S114 N8":                allocate,
		"a  N8 S1 S114   O1 T5 V1  ":        allocate,
		"\ta\tT5\tO1\u00a0S114\tN8\r":       allocate,
		"a T05 O001 S114 N8 % a remark":     allocate,
		"\ra T5 O1 S114 N8 % caf\xe9\r\r":   allocate,
		"+ O7":                              {Kind: AddRoot, Thread: 9, Object: 7},
		"- T0 O18446744073709551615":        {Kind: RemoveRoot, Object: 1<<64 - 1},
		"w T1 P12345678 #3 O0 F16 S8 V0":    {Kind: Store, Thread: 1, Target: 12345678, Index: 3},
		"w T1 P123456789 #12345 O2":         {Kind: Store, Thread: 1, Target: 123456789, Index: 12345, Object: 2},
		"c C2 F16 O3":                       {Kind: StoreStatic, Thread: 9, Target: 2, Index: 16, Object: 3},
		"c T2 C2 I16 O3":                    {Kind: StoreStatic, Thread: 2, Target: 2, Index: 16 | byIndex, Object: 3},
		"r T2 O4 I1 S8 V0":                  {Kind: Touch, Thread: 2, Object: 4},
		"r T2 C4 F16":                       {Kind: Touch, Thread: 2},
		"s T2 P4 F16 S8 V0":                 {Kind: Touch, Thread: 2, Object: 4},
		"s O4":                              {Kind: Touch, Thread: 9, Object: 4},
		"x L1":                              {Kind: Touch, Thread: 9},
		"\ufeffa T5 O1 S114 N8 C6 \x1a\r\r": allocate,
	} {
		for _, tail := range []string{"", "\n", strings.Repeat("\n", 2*window)} {
			ops, err := readAll(strings.NewReader("+ T9 O1\n% remark\n\n" + line + tail))
			require.NoError(t, err, line)
			want.Line = 4
			assert.Equal(t, []Op{want}, ops[1:], line)
		}
	}
}

func TestBadLines(t *testing.T) {
	for line, want := range map[string]string{
		"A T1 O1 S8 N0":                   `unknown operation "A"`,
		"alloc T1":                        `unknown operation "alloc"`,
		"a T1 O1 S8 N0 Z1":                `unknown attribute "Z1"`,
		"a t1 O1 S8 N0":                   `in capitals`,
		"a T1 O1 S8":                      `'a' needs attribute N, the slot count`,
		"- O1":                            `'-' needs attribute T`,
		"w T1 P1 O2 F16 S8 V0":            `needs attribute #`,
		"c C1 O1":                         `needs attribute F`,
		"a T1 O1 S-8 N0 C1":               `"S-8": want the size as decimal digits`,
		"a T1 O1 S1.5 N0 C1":              `"S1.5"`,
		"+ T1 O":                          `"O": want the object`,
		"+ T1O2":                          `"T1O2"`,
		"+ T1 O18446744073709551616":      `does not fit in 64 bits`,
		"+ T4294967296 O1":                `does not fit in 32 bits`,
		"c C1 F9223372036854775808 O1":    `does not fit in 63 bits`,
		"a T1 R0 O1 S8 N0":                `older dialect`,
		"a T1 P1 #0 O2 S8 N0":             `older dialect`,
		"x L2":                            `want L1 to lock`,
		strings.Repeat("%", MaxLine+1):    `longer than the limit`,
		strings.Repeat("\x00", 9*window):  `holds a NUL byte`,
		"%\x00 \x00":                      `holds a NUL byte`,
		"+ T1 O1\r+ T1 O2":                `goes on after a carriage return`,
		"% a remark\r+ T1 O2":             `goes on after a carriage return`,
		"+ T1 O1 % a remark\r+ T1 O2":     `goes on after a carriage return`,
		strings.Repeat("x L1\r", MaxLine): `goes on after a carriage return`,
	} {
		ops, err := readAll(strings.NewReader("+ T1 O1\n\n" + line + strings.Repeat("\n", 2*window)))
		require.ErrorContains(t, err, want)
		require.ErrorContains(t, err, "line 3: ")
		assert.Len(t, ops, 1)
	}
}

func TestAFailedReadDoesNotPassOffHalfALine(t *testing.T) {
	broken := errors.New("broken")
	ops, err := readAll(io.MultiReader(strings.NewReader("+ T1 O1\n+ T1 O2"), iotest.ErrReader(broken)))
	require.ErrorIs(t, err, broken)
	assert.Len(t, ops, 1)
}

func TestBadThreadNames(t *testing.T) {
	for line, want := range map[string]string{
		"T2'a'\rT3'b'":               "goes on after a carriage return",
		"% a remark\rT2'a'":          "goes on after a carriage return",
		"T\x002\x00'\x00a\x00'\x00":  "holds a NUL byte",
		"T4294967296'a'":             "does not fit in 32 bits",
		strings.Repeat("%", 100_000): "too long",
	} {
		_, err := ReadThreadNames(strings.NewReader("T1'main'\r\n" + line))
		assert.ErrorContains(t, err, "line 2: ")
		assert.ErrorContains(t, err, want)
	}
}

func generated(objects int) []byte {
	var text []byte
	for i := range objects {
		id, thread := 1000000+i, 1+i/1000%12
		text = fmt.Appendf(text, "a T%d O%d S%d N%d C1\n+ T%[1]d O%[2]d\n", thread, id, 24+i*i%15*8, i%4)
		text = fmt.Appendf(text, "w T%d P%d #%d O%d F%d S8 V0\n- T%[1]d O%[4]d\n", thread, id-i%4, i%4, id, 8+i%4*8)
	}
	return text
}

// requireBothPathsAgree relies on reads of one byte never filling the window of parseCanonical.
func requireBothPathsAgree(t *testing.T, text []byte) {
	fast, fastErr := readAll(bytes.NewReader(text))
	slow, slowErr := readAll(iotest.OneByteReader(bytes.NewReader(text)))
	require.Equal(t, slowErr, fastErr)
	require.Equal(t, slow, fast)
}

func TestCanonicalLinesReadLikeAnyOther(t *testing.T) {
	text := generated(3000)
	filled, _ := parseCanonical(text, make([]Op, 10000), 1)
	assert.Equal(t, 10000, filled)
	requireBothPathsAgree(t, text)

	whole, err := readAll(bytes.NewReader(text))
	require.NoError(t, err)
	var pieces []io.Reader
	for piece := range slices.Chunk(text, 499) {
		pieces = append(pieces, bytes.NewReader(piece))
	}
	inPieces, err := readAll(io.MultiReader(pieces...))
	require.NoError(t, err)
	assert.Equal(t, whole, inPieces)

	short := generated(4)
	for at := range 90 {
		for _, b := range []byte("9 \n:/\xb9") {
			requireBothPathsAgree(t, append(append(short[:at:at], b), short[at+1:]...))
		}
	}
}

func FuzzReader(f *testing.F) {
	f.Add(generated(2))
	f.Add([]byte("w T1234 P12345678 #1234 O12345678 F12345678 S8 V0\nc C1 F2 O3\r\n% remark\nx L1"))
	f.Fuzz(func(t *testing.T, text []byte) {
		requireBothPathsAgree(t, append(text[:min(len(text), 2000)], strings.Repeat("\n", 2*window)...))
	})
}

func BenchmarkReader(b *testing.B) {
	const objects = 100000
	text := generated(objects)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		r := NewReader(bytes.NewReader(text))
		for err := error(nil); err == nil; {
			_, err = r.Next()
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*4*objects), "ns/line")
}
