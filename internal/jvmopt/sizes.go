package jvmopt

import "regexp"

// These know each spelling of an option that sizes the heap, and no other that begins alike, such as -Xmso or -Xmoi.
var (
	maxHeap     = regexp.MustCompile(`^(-Xmx[^a-z]|-XX:Max(HeapSize|RAMPercentage)=)`)
	initialHeap = regexp.MustCompile(`^(-Xms[^a-z]|-XX:Initial(HeapSize|RAMPercentage)=)`)
	softMax     = regexp.MustCompile(`^-Xsoftmx[^a-z]`)
	generation  = regexp.MustCompile(`^-Xm[no][sx]?[^a-z]`)
)

// SetsMaxHeap reports whether an argument is -Xmx, or stands for it.
func SetsMaxHeap(arg string) bool { return maxHeap.MatchString(arg) }

// SetsInitialHeap reports whether an argument is -Xms, or stands for it.
func SetsInitialHeap(arg string) bool { return initialHeap.MatchString(arg) }

// SizesHeap reports whether an argument sets the heap's initial size, its limit or its soft limit.
func SizesHeap(arg string) bool {
	return SetsMaxHeap(arg) || SetsInitialHeap(arg) || softMax.MatchString(arg)
}

// SizesGeneration reports whether an argument sets a size of the nursery or of tenure.
func SizesGeneration(arg string) bool { return generation.MatchString(arg) }
