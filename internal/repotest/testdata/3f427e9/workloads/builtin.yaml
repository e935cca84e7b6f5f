version: 1
description: One file that reproduces a run of a built-in workload.

workload: splay:keys=1000,runs=100
collector: optavgpause
options: [-Xmx24m, -Xgcthreads2]
cpus: 2
seed: 7
