version: 1
description: Half of the live data stays, and half is replaced all the time.
workload: mixed:threads=1,size=128,live=2m,old=0,model=fixed,lifetime=2m,total=48m,rate=1g
options: [-Xms12m, -Xmx12m, -Xnoloa]
