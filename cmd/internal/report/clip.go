package report

import (
	"fmt"
	"strings"
)

// A log's text can be of any length, and the page's size must stay bounded. These limits are in bytes.
const (
	maxName     = 200
	maxSentence = 1000
)

// clip puts an ellipsis in place of what lies beyond the limit.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

// clipAll returns up to so many of the texts, and a last one that counts the rest.
func clipAll(texts []string, most int) []string {
	clipped := []string{}
	for _, text := range texts[:min(len(texts), most)] {
		clipped = append(clipped, clip(text, maxSentence))
	}
	if len(texts) > most {
		clipped = append(clipped, fmt.Sprintf("… and %d more", len(texts)-most))
	}
	return clipped
}
