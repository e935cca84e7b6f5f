package heapsim

var genconPolicies = []Collector{}
