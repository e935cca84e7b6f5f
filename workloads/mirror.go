package workloads

import "github.com/heapsim/heapsim/vm"

// mirror gives objects a key. A simulated object holds only references, so a
// search structure keeps a twin of each node on the host, linked as the node is.
// Every load and store still goes through the simulated heap and its barriers.
type mirror struct {
	twins  []twin // twin 0 stands for null
	unused []int32
}

// twin is the host's side of a node: its key, and the twins of what its slots point at.
type twin struct {
	key   uint64
	links [4]int32
}

const twinBytes = 24

// keyedRef is an object and its twin. It goes stale when its Ref does.
type keyedRef struct {
	vm.Ref
	twin int32
}

func newMirror() mirror { return mirror{twins: make([]twin, 1)} }

// hostBytes is what the twins take.
func (m *mirror) hostBytes() uint64 { return uint64(len(m.twins)) * twinBytes }

// add gives a twin to a new object.
func (m *mirror) add(object vm.Ref, key uint64) keyedRef {
	i := int32(len(m.twins))
	if last := len(m.unused) - 1; last >= 0 {
		i = m.unused[last]
		m.unused = m.unused[:last]
	} else {
		m.twins = append(m.twins, twin{})
	}
	m.twins[i] = twin{key: key}
	return keyedRef{object, i}
}

func (m *mirror) remove(node keyedRef) { m.unused = append(m.unused, node.twin) }

func (m *mirror) len() int { return len(m.twins) - 1 - len(m.unused) }

func (m *mirror) key(node keyedRef) uint64 { return m.twins[node.twin].key }

func (m *mirror) load(t *vm.Thread, node keyedRef, slot int) keyedRef {
	return keyedRef{t.Load(node.Ref, slot), m.twins[node.twin].links[slot]}
}

func (m *mirror) store(t *vm.Thread, node keyedRef, slot int, value keyedRef) {
	t.Store(node.Ref, slot, value.Ref)
	m.twins[node.twin].links[slot] = value.twin
}
