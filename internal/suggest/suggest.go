// Package suggest finds the name that someone meant to type.
package suggest

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

const (
	// longestWord bounds the work spent on input that is no name at all, in bytes.
	longestWord = 200
	// longestList is the most names that an error spells out.
	longestList = 30
	// shortestAbbreviation is the fewest bytes that are looked for inside the known names.
	shortestAbbreviation = 3
)

// Nearest returns the known name closest to word, ignoring case; the first wins a tie.
// It reports false when none is close enough to be a slip of the hand or an abbreviation.
func Nearest(word string, known []string) (string, bool) {
	// A slip is up to two edits, or a third of a long word.
	best, found := closest(word, known, max(2, len(word)/3))
	if found || len(word) < shortestAbbreviation || len(word) > longestWord {
		return best, found
	}
	word = strings.ToLower(word)
	for _, name := range known {
		if strings.Contains(strings.ToLower(name), word) {
			return name, true
		}
	}
	return "", false
}

// Slip is a strict [Nearest], for a word that may well be right and just not known here.
// It allows two edits, or one in a short word.
func Slip(word string, known []string) (string, bool) {
	const shortWord = 10
	if len(word) <= shortWord {
		return closest(word, known, 1)
	}
	return closest(word, known, 2)
}

// closest returns the first name that is the fewest edits away. They never replace the whole word.
func closest(word string, known []string, mostEdits int) (best string, found bool) {
	if len(word) > longestWord {
		return "", false
	}
	word = strings.ToLower(word)
	least := min(mostEdits+1, len(word))
	for _, name := range known {
		if edits := levenshtein.ComputeDistance(word, strings.ToLower(name)); edits < least {
			best = name
			least = edits
		}
	}
	return best, best != ""
}

// Hint returns "; did you mean NAME?" to end an error with, or "" when no name is near.
func Hint(word string, known []string) string {
	// A name may have been made from the user's text, and must not break the error's line.
	if name, ok := Nearest(word, known); ok && !strings.ContainsFunc(name, unicode.IsControl) {
		return "; did you mean " + name + "?"
	}
	return ""
}

// Unknown returns the error for a word that names no thing of this kind, such as "collector".
// It gives the nearest spelling, and the known names when they are few.
func Unknown(kind, word string, known []string) error {
	list := ""
	if len(known) > 0 && len(known) <= longestList {
		list = " (known: " + strings.Join(known, ", ") + ")"
	}
	return fmt.Errorf("unknown %s %.*q%s%s", kind, longestWord, word, Hint(word, known), list)
}

// Find returns the item that has the name, in any case, or else the error that [Unknown] gives.
func Find[T any](kind, name string, items []T, nameOf func(T) string) (T, error) {
	var known []string
	for _, item := range items {
		if strings.EqualFold(nameOf(item), name) {
			return item, nil
		}
		known = append(known, nameOf(item))
	}
	var none T
	return none, Unknown(kind, name, known)
}

// FindWord is [Find] for plain words. It returns the word as it is spelt in the list.
func FindWord[W ~string](kind, word string, words []W) (W, error) {
	return Find(kind, word, words, func(w W) string { return string(w) })
}
