package heapsim

// commonScenarios show what does not belong to one policy: threads, the Java layer and the logs.
var commonScenarios = []Scenario{}
