title: Heap size against time
question: What does more memory buy?
introduction: |
  A mark-sweep collector runs when the heap is full. Its marking takes time in proportion to what is alive, and it frees all the rest.

prediction:
  text: |
    [`fifo.yaml`](fifo.yaml) always has four MiB alive. Going from a heap of five MiB to one of six adds a fifth more
    memory. How much of the time in pauses does that save?
  choices:
    - None, since there is more to sweep
    - About a fifth, and each pause gets a fifth longer
    - About a fifth, and a pause hardly changes
    - About half, and a pause hardly changes
  right: d

experiment:
  task: Give the second run more memory, a notch at a time. What does each further MiB buy?
  runs:
    - {label: tight heap, args: -workload lesson:fifo.yaml -Xmx5m}
    - {label: your heap, args: -workload lesson:fifo.yaml -Xms$heap -Xmx$heap}
  controls:
    - {name: heap, label: Your heap, start: 6m, sizes: [5m, 6m, 7m, 8m, 10m, 12m, 16m, 20m, 32m]}
  figures: [paused, globals, median]

commands: |
  ```sh
  sim -workload lesson:fifo.yaml -log none -Xmx5m
  sim -workload lesson:fifo.yaml -log none -Xmx6m
  sim -workload lesson:fifo.yaml -log none -Xmx8m
  sim -workload lesson:fifo.yaml -log none -Xmx12m
  sim -workload lesson:fifo.yaml -log none -Xms20m -Xmx20m
  ```

answer: |
  ![The time in pauses falls steeply as the heap grows past the live size, and then flattens](heap-size.png)

  - The first extra MiB halves the time in pauses, from **160 ms** to **76 ms**. What counts is the room above the live data, and that has doubled.
  - Each run doubles that room again, and about halves the collections: **99**, **50**, **25**, **12** and **6**.
  - A pause hardly changes: **1.6 ms** in the smallest heap and **1.5 ms** in the largest. The same data is marked, and sweeping costs little.

  With *L* alive in a heap of *H*, each collection marks *L* to win *H* − *L*. So a byte allocated costs *L* / (*H* − *L*) bytes
  of marking. That has no bound as the heap tightens, and it is why a collector's speed means little without its heap size.
  [`sim sweep`](../experiments.md) draws such curves for several collectors at once.

exercises:
  - title: A budget for pauses
    task: This program has two MiB alive. Keep its time in pauses within the budget, in the least heap.
    runs:
      - {label: optthruput, args: "-workload lifetimes:model=fixed,mean=2m,size=256,total=24m,rate=1g -collector optthruput -Xms$heap -Xmx$heap"}
    controls:
      - {name: heap, label: Heap, start: 3m, sizes: [3m, 4m, 5m, 6m, 7m, 8m, 10m, 12m, 16m]}
    figures: [paused, globals, median]
    goals: [{figure: paused, at-most: 6ms}]
    least: heap
    answer: {heap: 7m}
    why: The time in pauses falls with the room above the live data. One run tells the cost of a collection, and so how much room the budget needs.

  - title: How much can stay alive?
    task: The heap is fixed at eight MiB, and the program allocates three times that. Keep as much alive as you can, within the limit on collections.
    runs:
      - {label: optthruput, args: "-workload lifetimes:model=fixed,mean=$live,size=256,total=24m,rate=1g -collector optthruput -Xms8m -Xmx8m"}
    controls:
      - {name: live, label: Live data, start: 7m, sizes: [1m, 2m, 3m, 4m, 5m, 6m, 7m]}
    figures: [paused, globals, median]
    goals: [{figure: globals, at-most: 6}]
    most: live
    answer: {live: 4m}
    why: The first heapful needs no collection. After that, each one wins only the room above the live data.
