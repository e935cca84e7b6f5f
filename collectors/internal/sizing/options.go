package sizing

// Search lists the options worth searching under any collector whose heap grows and shrinks.
// A choice that stands twice is drawn twice as often.
var Search = []string{
	"-Xms{25% 50%}", "-Xms{25% 50%}", "-Xsoftmx{50% 75%}", "-Xgc:tlhMaximumSize={4k 32k}",
	"-Xminf{0.05 0.5}", "-Xmaxf{0.4 1}", "-Xmine{64k 4m}", "-Xmaxt{0.06 1}",
}
