package sketch

import (
	"maps"
	"slices"

	"github.com/heapsim/heapsim/heap"
)

// Space is a part of the heap, with the drawn objects in the order of their addresses.
type Space struct {
	Name   string  `json:"name"`
	Blocks []Block `json:"blocks"`
}

// Block is an object in a space, or the forwarding pointer that it left there.
type Block struct {
	Name      string `json:"name"`
	Forwarded bool   `json:"forwarded"`
	// Gap is how many objects would fit between it and the block before.
	Gap uint64 `json:"gap"`
}

// maxEmptySpaces is the most spaces that a heap can have for its empty ones to be shown too.
const maxEmptySpaces = 4

func (s *scene) memory() []Space {
	blocks := map[heap.Address]Block{}
	for _, o := range s.objects {
		if o.exists() {
			blocks[o.address] = Block{Name: o.name}
		}
		if o.left != nil {
			blocks[*o.left] = Block{Name: o.name, Forwarded: true}
		}
	}
	nameOf := s.collector.space
	if nameOf == nil {
		return []Space{{"heap", s.blocksIn(heap.Everything(), blocks)}}
	}
	spaces := []Space{}
	areas := s.vm.Areas()
	for _, area := range areas {
		space := Space{nameOf(area), s.blocksIn(area.Range, blocks)}
		if space.Name != "" && (len(space.Blocks) > 0 || len(areas) <= maxEmptySpaces) {
			spaces = append(spaces, space)
		}
	}
	return spaces
}

func (s *scene) blocksIn(r heap.Range, all map[heap.Address]Block) []Block {
	blocks := []Block{}
	end := r.Start
	for _, address := range slices.Sorted(maps.Keys(all)) {
		if r.Contains(address) {
			block := all[address]
			block.Gap = (address - end) / objectSize
			blocks = append(blocks, block)
			end = address + objectSize
		}
	}
	return blocks
}
