package workloads

import (
	"strings"

	"github.com/heapsim/heapsim/internal/costfile"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads/internal/keys"
	"github.com/heapsim/heapsim/workloads/internal/yamlmap"
)

// bindMachine binds the keys that describe the machine, beside its CPUs.
func (p *Plan) bindMachine(m *yamlmap.Mapping) {
	yamlmap.Field(m, "memory", &p.Memory, keys.Sizes(mib, 64*units.TiB))
	yamlmap.Field(m, "container", &p.Container, keys.Switches())
	yamlmap.Words(m, "costs", &p.Costs, "costs such as markObject=60ns")
	if _, err := p.costModel(); err != nil {
		m.Refuse("costs", "%v", err)
	}
}

// costModel returns the defaults with the plan's changes, or nil if it has none.
func (p *Plan) costModel() (*vm.Costs, error) {
	if len(p.Costs) == 0 {
		return nil, nil
	}
	costs := vm.DefaultCosts()
	for _, change := range p.Costs {
		name, time, _ := strings.Cut(change, "=")
		if err := costfile.Set(&costs, name, time); err != nil {
			return nil, err
		}
	}
	return &costs, nil
}
