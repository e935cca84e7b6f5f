package jvmopt

var metronomeOptions = []option{
	count("-Xgc:targetPauseTime=", "metronome 3; balanced 200", "The length of a quantum, or balanced's pause goal, in milliseconds").atLeast(1),
	percent("-Xgc:targetUtilization=", "70", "The application's percentage of each time window").within(1, 99),
	toggle("-Xgc:synchronousGCOnOOM", "on", "Finish the cycle in one pause when memory runs out").
		undoneBy("-Xgc:noSynchronousGCOnOOM"),
	size("-XXgc:trigger=", "half of `-Xmx`", "The bytes in use that start the first cycle"),
	size("-XXgc:headroom=", "1m", "Least room between what a cycle leaves and the next trigger"),
	count("-XXgc:timeInterval=", "60000", "The time window, in microseconds").atLeast(1),
}
