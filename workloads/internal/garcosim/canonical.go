package garcosim

import (
	"encoding/binary"
	"math/bits"
)

const (
	// window is the most bytes that parseCanonical reads from the start of a line.
	window = 72
	// canonicalLookahead is the least text that it works on, since it takes up to two lines at a time.
	canonicalLookahead = 2 * window
)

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

	storeEndBytes = 7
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
	idDigits := uint(1) // in the latest id
	for filled < len(ops) && len(text)-used >= canonicalLookahead {
		p := (*[window]byte)(text[used:])
		op := &ops[filled]
		thread, threadEnd := smallNumber(p, 3)
		firstTag := tag(p, threadEnd)
		id := digits(p, threadEnd+2)
		idDigits = recountDigits(id, idDigits)
		if tag(p, 1) != threadTag || threadEnd == 3 || idDigits == 0 {
			break
		}
		op.Kind = Kind(p[0])
		op.Thread = uint32(thread)
		op.Line = line + uint64(filled)
		op.Object = value(id, idDigits)

		// Each case checks that every field has its tag, and digits after the tag's two characters.
		idEnd := threadEnd + 2 + idDigits
		switch {
		case op.Kind == Allocate && firstTag == objectTag && tag(p, idEnd) == sizeTag:
			size := digits(p, idEnd+2)
			sizeEnd := idEnd + 2 + countDigits(size)
			slots, slotsEnd := smallNumber(p, sizeEnd+2)
			_, end := smallNumber(p, slotsEnd+2)
			if sizeEnd == idEnd+2 ||
				tag(p, sizeEnd) != countTag || slotsEnd == sizeEnd+2 ||
				tag(p, slotsEnd) != classTag || end == slotsEnd+2 ||
				p[end%64] != '\n' {
				return filled, used
			}
			op.Size = value(size, sizeEnd-idEnd-2)
			op.Index = slots
			used += int(end) + 1

		case op.Kind == Store && firstTag == parentTag && tag(p, idEnd) == slotTag:
			slot, slotEnd := smallNumber(p, idEnd+2)
			id = digits(p, slotEnd+2)
			idDigits = recountDigits(id, idDigits)
			objectEnd := slotEnd + 2 + idDigits
			_, end := smallNumber(p, objectEnd+2)
			if slotEnd == idEnd+2 ||
				tag(p, slotEnd) != objectTag || idDigits == 0 ||
				tag(p, objectEnd) != offsetTag || end == objectEnd+2 ||
				!same(load(p, end), storeEnd, storeEndBytes) {
				return filled, used
			}
			op.Target = op.Object
			op.Index = slot
			op.Object = value(id, idDigits)
			used += int(end) + storeEndBytes

		case (op.Kind == AddRoot || op.Kind == RemoveRoot) && firstTag == objectTag && p[idEnd%64] == '\n':
			used += int(idEnd) + 1

		default:
			return filled, used
		}
		filled++

		// The next line mostly roots or unroots the same object, and comparing is cheaper than parsing.
		q := (*[window]byte)(text[used:])
		kind := Kind(q[0])
		if (kind == AddRoot || kind == RemoveRoot) && filled < len(ops) &&
			same(load(q, 1), load(p, 1), threadEnd-1) &&
			tag(q, threadEnd) == objectTag && same(digits(q, threadEnd+2), id, idDigits) &&
			q[(threadEnd+2+idDigits)%64] == '\n' {
			next := &ops[filled]
			next.Kind = kind
			next.Thread = op.Thread
			next.Line = op.Line + 1
			next.Object = op.Object
			filled++
			used += int(threadEnd+idDigits) + 3
		}
	}
	return filled, used
}

// No canonical line reaches position 64, so the remainders below change nothing.
// They let the compiler drop its bounds checks.

// tag loads two characters: a space and an attribute's letter.
func tag(p *[window]byte, at uint) uint16 { return binary.LittleEndian.Uint16(p[at%64:]) }

// load loads eight characters.
func load(p *[window]byte, at uint) uint64 { return binary.LittleEndian.Uint64(p[at%64:]) }

// same reports whether two words start with the same n bytes, for n from 1 to 8.
func same(a, b uint64, n uint) bool { return (a^b)<<((64-8*n)%64) == 0 }

// digits loads eight characters, with each digit turned into its value.
func digits(p *[window]byte, at uint) uint64 { return load(p, at) ^ 0x3030303030303030 }

// nonDigits keeps only the top bit of each byte, and sets it in the first byte that is 10 or more: 10 + 0x76 is 0x80.
func nonDigits(word uint64) uint64 { return (word + 0x7676767676767676 | word) & 0x8080808080808080 }

// countDigits counts the leading bytes of word that are below 10.
func countDigits(word uint64) uint { return uint(bits.TrailingZeros64(nonDigits(word))) / 8 }

// recountDigits tries a guess first. The processor predicts that branch, and so starts on
// the next field without waiting for the count.
func recountDigits(word uint64, guess uint) uint {
	if nonDigits(word)<<((56-8*guess)%64) == 1<<63 && guess < 8 {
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

// smallNumber reads a number that mostly has one digit, and at most four. It returns
// the position after the digits read.
func smallNumber(p *[window]byte, at uint) (number uint64, end uint) {
	if digit := p[at%64] - '0'; digit <= 9 && p[at%64+1] <= ' ' {
		return uint64(digit), at + 1
	}
	for end = at; p[end%64]-'0' <= 9 && end < at+4; end++ {
		number = number*10 + uint64(p[end%64]-'0')
	}
	return number, end
}
