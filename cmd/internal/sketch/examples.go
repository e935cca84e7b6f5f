package sketch

import (
	"net/url"

	"github.com/heapsim/heapsim/internal/suggest"
)

// example is a drawing to start from.
type example struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	Hint  string `json:"hint"`

	address string
}

var examples = []example{
	{
		Name: "first", Title: "A first collection",
		Hint:    "Which objects will be freed? Decide, and then press Next until the collection is over. Then change the drawing, or the collector.",
		address: "collector=mark-sweep&roots=A,-,-,E&objects=A@0:BC,B@4:--,C@5:-D,D@10:--,E@3:--,F@7:DG,G@11:-F",
	},
	{
		Name: "lost-object", Title: "The lost object",
		Hint: "Press Next until A is black and B is grey. Point A's empty slot at C: choose the slot, and then C. Set B's pointer to null. " +
			"Go on to the end. Then turn the barrier on, and watch the same stores again.",
		address: "collector=optavgpause&barrier=off&roots=-,A&objects=A@1:B-,B@4:-C,C@10:--",
	},
	{
		Name: "snapshot", Title: "Floating garbage",
		Hint: "In the middle of the mark the program drops B and C, and makes D. Which of them does the first collection keep? " +
			"Then take the stores away, and drop B one step sooner. Try that under optavgpause too.",
		address: "collector=metronome&roots=-,A&objects=A@1:B-,B@4:-C,C@9:--&collections=usual,usual&stores=1.3:A.1:-,1.3:A.2:D@6",
	},
	{
		Name: "old-to-young", Title: "From old to young",
		Hint: "Two collections make A and B old. Then the program points B at a new object. How does the third collection find it? " +
			"Turn the barrier off to see, and try balanced too.",
		address: "collector=gencon&roots=-,A&objects=A@1:B-,B@4:--,C@3:--&collections=usual,usual,usual&stores=3.0:B.2:D@9",
	},
	{
		Name: "cycle", Title: "A cycle that leaks",
		Hint:    "The program drops a chain and a cycle. Which does counting free? Then try a collector that traces.",
		address: "collector=refcount&roots=A,-,D&objects=A@0:B-,B@4:C-,C@8:--,D@2:-E,E@7:F-,F@10:D-&stores=1.0:root1:-,1.0:root3:-",
	},
	{
		Name: "moving", Title: "Closing the gaps",
		Hint:    "Watch the memory as the survivors move. In which order do they end up? Compare semispace, and mark-sweep.",
		address: "collector=mark-compact&roots=-,F&objects=A@3:--,B@9:--,C@11:--,D@4:-B,E@7:AC,F@1:DG,G@6:--",
	},
	{
		Name: "empty", Title: "An empty heap",
		Hint: "Add objects with +. Point a root at one, and its slots at others. Then press Next.",
	},
}

// exampleValues returns the address of an example, or an empty one for no example.
func exampleValues(name string) (url.Values, error) {
	if name == "" {
		return url.Values{}, nil
	}
	found, err := suggest.Find("example", name, examples, func(e example) string { return e.Name })
	if err != nil {
		return nil, err
	}
	return url.ParseQuery(found.address)
}
