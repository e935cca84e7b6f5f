package jvmopt

import (
	"fmt"
	"strings"

	"github.com/heapsim/heapsim/internal/suggest"
)

// unknown is the error for an item that is no option, with what the user may have meant.
func (t Table) unknown(item string) error {
	for _, h := range HotSpot {
		if strings.HasPrefix(item+":", h.Prefix) {
			return fmt.Errorf("%s is a HotSpot option; the nearest in OpenJ9 is %s", Clip(item), h.Instead)
		}
	}
	return fmt.Errorf("unknown option %s%s", Clip(item), suggest.Hint(item, t.corrections(item)))
}

// corrections lists every known option, with the value that item seems to carry.
func (t Table) corrections(item string) []string {
	var value, number string
	if at := strings.LastIndexAny(item, "=:"); at >= len(listPrefix(item)) {
		value = item[at+1:]
	}
	if at := strings.IndexAny(item, "0123456789"); at >= 0 {
		number = item[at:]
	}
	var all []string
	for row := range t.rows() {
		for _, spelling := range row.spellings() {
			switch {
			case row.Kind == Switch:
			case row.Kind == Suffix && value != "" && !strings.HasSuffix(spelling, value):
				spelling += ":" + value
			case row.Kind == Word || row.Kind == Words || row.Kind == Text:
				spelling += value
			default:
				spelling += number
			}
			all = append(all, spelling)
		}
	}
	return append(all, idleNames...)
}
