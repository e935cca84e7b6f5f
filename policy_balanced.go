package heapsim

var balancedPolicies = []Collector{}
