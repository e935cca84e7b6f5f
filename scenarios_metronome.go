package heapsim

var metronomeScenarios = []Scenario{}
