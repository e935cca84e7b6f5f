package heapsim

var standardPolicies = []Collector{}
