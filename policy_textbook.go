package heapsim

var textbookPolicies = []Collector{}
