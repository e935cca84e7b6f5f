package garcosim

import (
	"encoding/binary"
	"math/bits"
)

// window is the most that parseCanonical reads from the start of a line.
const window = 72

// Pieces of canonical lines, as little-endian words.
const (
	threadTag = ' ' | 'T'<<8
	objectTag = ' ' | 'O'<<8
	parentTag = ' ' | 'P'<<8
	slotTag   = ' ' | '#'<<8
	sizeTag   = ' ' | 'S'<<8
	countTag  = ' ' | 'N'<<8
	classTag  = ' ' | 'C'<<8
	offsetTag = ' ' | 'F'<<8
	storeEnd  = ' ' | 'S'<<8 | '8'<<16 | ' '<<24 | 'V'<<32 | '0'<<40 | '\n'<<48
)

// parseCanonical reads lines as trace generators write them, several times as
// fast as parseLine. It stops before the first line of any other form, legal or
// not, and returns the number of operations filled and of bytes used. The first
// line of text has the given number. The forms are:
//
//	a T1 O1 S40 N2 C1
//	+ T1 O1
//	- T1 O1
//	w T1 P1 #0 O2 F16 S8 V0
//
// The cases stand in one function because a call costs as much as a number.
func parseCanonical(text []byte, ops []Op, line uint64) (filled, used int) {
	n := uint(1) // digits in the latest id
	for filled < len(ops) && len(text)-used >= 2*window {
		p, op := (*[window]byte)(text[used:]), &ops[filled]
		thread, head := small(p, 3)
		first, word := tag(p, head), digits(p, head+2)
		n = recountDigits(word, n)
		if tag(p, 1) != threadTag || head == 3 || n == 0 {
			break
		}
		op.Kind, op.Thread, op.Line, op.Object = Kind(p[0]), uint32(thread), line+uint64(filled), value(word, n)

		switch at := head + 2 + n; {
		case op.Kind == Allocate && first == objectTag && tag(p, at) == sizeTag:
			size := digits(p, at+2)
			count := at + 2 + countDigits(size)
			slots, class := small(p, count+2)
			_, end := small(p, class+2)
			if count == at+2 || tag(p, count) != countTag || class == count+2 || tag(p, class) != classTag || end == class+2 || p[end%64] != '\n' {
				return filled, used
			}
			op.Size, op.Index = value(size, count-at-2), slots
			used += int(end) + 1

		case op.Kind == Store && first == parentTag && tag(p, at) == slotTag:
			slot, object := small(p, at+2)
			word = digits(p, object+2)
			n = recountDigits(word, n)
			offset := object + 2 + n
			_, end := small(p, offset+2)
			if object == at+2 || tag(p, object) != objectTag || n == 0 || tag(p, offset) != offsetTag || end == offset+2 || !same(load(p, end), storeEnd, 7) {
				return filled, used
			}
			op.Target, op.Index, op.Object = op.Object, slot, value(word, n)
			used += int(end) + 7

		case (op.Kind == AddRoot || op.Kind == RemoveRoot) && first == objectTag && p[at%64] == '\n':
			used += int(at) + 1

		default:
			return filled, used
		}
		filled++

		// The next line mostly roots or unroots the same object, and comparing is cheaper than parsing.
		q := (*[window]byte)(text[used:])
		if kind := Kind(q[0]); (kind == AddRoot || kind == RemoveRoot) && filled < len(ops) && same(load(q, 1), load(p, 1), head-1) &&
			tag(q, head) == objectTag && same(digits(q, head+2), word, n) && q[(head+2+n)%64] == '\n' {
			next := &ops[filled]
			next.Kind, next.Thread, next.Line, next.Object = kind, op.Thread, op.Line+1, op.Object
			filled, used = filled+1, used+int(head+n)+3
		}
	}
	return filled, used
}

// No canonical line reaches position 64, so the remainders below change nothing.
// They let the compiler drop its bounds checks.

func tag(p *[window]byte, at uint) uint16 { return binary.LittleEndian.Uint16(p[at%64:]) }

func load(p *[window]byte, at uint) uint64 { return binary.LittleEndian.Uint64(p[at%64:]) }

// same reports whether two words start with the same n bytes, for n from 1 to 8.
func same(a, b uint64, n uint) bool { return (a^b)<<((64-8*n)%64) == 0 }

// digits loads eight characters, with each digit turned into its value.
func digits(p *[window]byte, at uint) uint64 { return load(p, at) ^ 0x3030303030303030 }

// countDigits counts the leading bytes of word that are below 10.
func countDigits(word uint64) uint {
	return uint(bits.TrailingZeros64((word+0x7676767676767676|word)&0x8080808080808080)) / 8
}

// recountDigits tries a guess first. The processor predicts that branch, and so starts on
// the next field without waiting for the count.
func recountDigits(word uint64, guess uint) uint {
	if (word+0x7676767676767676|word)&0x8080808080808080<<((56-8*guess)%64) == 1<<63 && guess < 8 {
		return guess
	}
	return countDigits(word)
}

// value joins the first n digits of word in pairs, then fours, then all eight.
func value(word uint64, n uint) uint64 {
	word <<= (64 - 8*n) % 64
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return word * (10000<<32 + 1) >> 32
}

// small reads a number that mostly has one digit, and at most four. It returns
// the position after the digits read.
func small(p *[window]byte, at uint) (number uint64, end uint) {
	if digit := p[at%64] - '0'; digit <= 9 && p[at%64+1] <= ' ' {
		return uint64(digit), at + 1
	}
	for end = at; p[end%64]-'0' <= 9 && end < at+4; end++ {
		number = number*10 + uint64(p[end%64]-'0')
	}
	return number, end
}
