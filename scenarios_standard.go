package heapsim

var standardScenarios = []Scenario{}
