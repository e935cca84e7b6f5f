package verbose_test

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/verbose"
)

func ExampleAttach() {
	var out strings.Builder
	var log *verbose.Log
	_, err := heapsim.Run(context.Background(), heapsim.Config{
		Workload: "mixed:threads=1,live=256k,total=3m,system-gc=2m",
		Subscribe: func(h *hooks.Hooks) {
			log = verbose.Attach(h, &out, verbose.Options{Format: verbose.XML})
		},
	})
	if log != nil {
		err = errors.Join(err, log.Close())
	}
	fmt.Println(strings.Count(out.String(), `<sys-start reason="explicit"`), err)
	// Output: 2 <nil>
}
