package heapsim

var balancedScenarios = []Scenario{}
