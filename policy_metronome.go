package heapsim

var metronomePolicies = []Collector{}
