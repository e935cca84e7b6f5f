package findings

import (
	"fmt"
	"strings"
)

// sentences builds a summary or an advice from the parts that apply.
type sentences []string

func (s *sentences) add(sentence string) { *s = append(*s, sentence) }

func (s *sentences) addf(format string, args ...any) { s.add(fmt.Sprintf(format, args...)) }

func (s *sentences) String() string { return strings.Join(*s, " ") }
