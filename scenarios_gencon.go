package heapsim

var genconScenarios = []Scenario{}
