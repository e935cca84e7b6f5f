version: 1
description: Exactly 4 MiB is alive, and the oldest object dies first.
workload: lifetimes:model=fixed,mean=4m,size=512,total=100m,rate=1g
collector: optthruput
