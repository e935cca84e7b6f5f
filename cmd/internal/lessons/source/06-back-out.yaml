title: Back-out and percolation
question: What if the survivors of a scavenge do not fit?
introduction: |
  A scavenge copies each survivor to survivor space, or else to tenure. It cannot know how much will survive until it has
  finished, and meanwhile some references point at copies and others at originals.

prediction:
  text: |
    This program sometimes keeps an array of a fifth of the heap. Half-way through a scavenge, one fits neither in survivor space nor
    in tenure. What does the collector do?
  choices:
    - The program is out of memory
    - It undoes the scavenge, and collects the whole heap
    - It leaves the array where it is, and goes on copying
  right: b

experiment:
  task: Find the back-out in the report below. Then give tenure more room, or make the array smaller.
  runs:
    - {label: gencon, args: "-workload mixed:threads=1,size=2k,live=1m,old=0,total=48m,large=0.001,large-size=$array,large-lifetime=4m -Xms$heap -Xmx$heap -Xmn4m -Xgc:noConcurrentMark"}
  controls:
    - &heap {name: heap, label: Heap, start: 6m, sizes: [6m, 7m, 8m, 10m, 12m, 16m]}
    - {name: array, label: Array, start: 1200k, sizes: &arrays [100k, 200k, 400k, 600k, 800k, 1000k, 1200k]}
  figures: [back-outs, percolates, scavenges, longest]

commands: |
  ```sh
  sim -scenario scavenger-back-out -explain -report back-out.html
  ```

answer: |
  Open **`back-out.html#pause=11`**, and step through the pause.

  ![The heap as the scavenge begins: the live array is in the nursery, and the rest has no gap to hold it](back-out.png)

  - The scavenge gives up after copying **10 KiB**, at an object of **1.2 MiB**. It *backs out*: it drops the copies, and points every reference at the
    originals again. It has freed nothing.
  - The collection then *percolates*: a global collection takes over in the same pause. Marking needs no free space, so it works where copying could not.
    That pause takes **1.8 ms**, against **0.50 ms** for the scavenge before it.
  - The program finishes. Running out of room to copy into is not running out of memory.
  - The collector also tries to see trouble coming. In pause **5** it percolates without starting a scavenge, because the last one found tenure full.

  A log with many percolates says that tenure is too small for what the nursery sends it. Give it more, and there are none:

  ```sh
  sim -scenario scavenger-back-out -Xms16m -Xmx16m
  ```

exercises:
  - title: Make it back out
    task: Make this program back out, with the smallest array that does it.
    runs:
      - {label: gencon, args: "-workload mixed:threads=1,size=2k,live=1m,old=0,total=48m,large=0.001,large-size=$array,large-lifetime=4m -Xms6m -Xmx6m -Xmn4m -Xgc:noConcurrentMark"}
    controls:
      - {name: array, label: Array, start: 100k, sizes: *arrays}
    figures: [back-outs, percolates, scavenges]
    goals: [{figure: back-outs, at-least: 1}]
    least: array
    answer: {array: 1000k}
    why: The array must be alive at a scavenge, and too large both for what is left of survivor space and for any gap in tenure.

  - title: No percolates
    task: The nursery stays as it is. Give tenure just enough that no scavenge is ever given up.
    runs:
      - {label: gencon, args: "-workload mixed:threads=1,size=2k,live=1m,old=0,total=48m,large=0.001,large-size=1200k,large-lifetime=4m -Xms$heap -Xmx$heap -Xmn4m -Xgc:noConcurrentMark"}
    controls: [*heap]
    figures: [back-outs, percolates, scavenges]
    goals: [{figure: percolates, at-most: 0}]
    least: heap
    answer: {heap: 8m}
    why: Tenure must take all that the nursery sends it, dead arrays included, since nothing else collects it here.
