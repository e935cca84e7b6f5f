package global

import (
	"strings"

	"github.com/heapsim/heapsim/vm"
)

// explain passes on a decision whose rule calls this collector's space "the heap". Beside a nursery, that space is only tenure.
func (c *Collector) explain(d vm.Decision) {
	if c.young != nil {
		d.Rule = strings.ReplaceAll(d.Rule, "the heap", "tenure")
		d.Rule = strings.ReplaceAll(d.Rule, "The heap", "Tenure")
	}
	c.vm.Explain(d)
}
