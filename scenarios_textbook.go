package heapsim

var textbookScenarios = []Scenario{}
