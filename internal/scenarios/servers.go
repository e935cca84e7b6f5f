package scenarios

// server is a program that uses all of the Java layer a little, on several threads, as an application
// server does. Its objects are larger than most, so that a long run stays cheap to simulate.
const server = "mixed:threads=6,name=http,live=1m,size=64,max-size=512,old=3%,lifetime=48k," +
	"interned=2%,monitors=0.5%,texts=4000,table-lifetime=2m,soft=0.3%,weak=0.6%,phantom=0.2%,reference-lifetime=3m," +
	"finalizable=0.2%,loaders=0.1%,anonymous=0.2%,class-lifetime=4m,large=0.02%,large-size=96k,large-lifetime=1m"

// serverScenarios are long runs over a JDK's own objects, whose logs have the lines that fill a real one.
var serverScenarios = []Scenario{
	{
		Name: "server-gencon", Summary: "A server under gencon: hundreds of scavenges and some concurrent marks, with a JDK's strings, monitors and classes",
		Collector: "gencon", Workload: server + ",total=100m,rate=50m", Flags: []string{"-boot-heap"},
		Options: []string{"-Xms4m", "-Xmx8m", "-Xmn768k"}, Hooks: []string{"SCAVENGE_END", "CONCURRENT_KICKOFF", "CLASS_UNLOADING_END"},
	},
	{
		Name: "server-optthruput", Summary: "A server under optthruput: hundreds of global collections that clear strings, monitors and classes",
		Collector: "optthruput", Workload: server + ",total=160m,rate=50m", Flags: []string{"-boot-heap"},
		Options: []string{"-Xms2m", "-Xmx2560k"}, Hooks: []string{"MARK_END", "CLASS_UNLOADING_END"},
	},
	{
		Name: "server-balanced", Summary: "A server under balanced: hundreds of partial collections between global mark phases, with a JDK's own objects",
		Collector: "balanced", Workload: server + ",total=380m,rate=50m", Flags: []string{"-boot-heap"},
		Options: []string{"-Xms40m", "-Xmx40m", "-Xmn1m"}, Hooks: []string{"COPY_FORWARD_END", "GMP_MARK_END", "CLASS_UNLOADING_END"},
	},
	{
		Name: "server-metronome", Summary: "A server under metronome: hundreds of quanta and their heartbeats, with a JDK's own objects",
		Collector: "metronome", Workload: server + ",total=200m,rate=50m", Flags: []string{"-boot-heap"},
		Options: []string{"-Xmx12m", "-Xgcthreads1", "-Xgc:targetPauseTime=1"}, Hooks: []string{"METRONOME_INCREMENT_END", "CLASS_UNLOADING_END"},
	},
}
