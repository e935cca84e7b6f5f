title: Regions
question: Must a larger heap mean longer pauses?
introduction: |
  `balanced` cuts the heap into equal *regions*. A *partial* collection chooses some of them, the *collection set*, and copies their
  survivors out. For each region it keeps a list of the cards that point into it, so it need not trace the others.

prediction:
  text: |
    The same program runs with four times the live data, in four times the heap. What happens to the median pause of `optthruput`,
    which marks the whole heap? And to that of `balanced`, with the same room for new objects?
  choices:
    - That of optthruput grows with the live data, and that of balanced far less
    - Both grow about as much as the live data
    - Neither grows much, since the heap grows too
  right: a

experiment:
  task: Raise the live data to four times as much. The heap is always four times the live data.
  runs:
    - {label: optthruput, args: "-Xgcthreads1 -workload mixed:threads=1,size=384,old=0.2,total=320m,$size -collector optthruput"}
    - {label: balanced, args: "-Xgcthreads1 -workload mixed:threads=1,size=384,old=0.2,total=320m,$size -collector balanced -Xmn3m"}
  controls:
    - name: size
      label: Live data
      start: 6m
      stops:
        - {value: 6m, label: 6 MiB, args: live=6m -Xms24m -Xmx24m}
        - {value: 12m, label: 12 MiB, args: live=12m -Xms48m -Xmx48m}
        - {value: 18m, label: 18 MiB, args: live=18m -Xms72m -Xmx72m}
        - {value: 24m, label: 24 MiB, args: live=24m -Xms96m -Xmx96m}
  figures: [median, paused]

commands: |
  ```sh
  sim -workload mixed:threads=1,size=384,old=0.2,total=320m,live=6m -Xms24m -Xmx24m -Xgcthreads1 -collector optthruput
  sim -workload mixed:threads=1,size=384,old=0.2,total=320m,live=24m -Xms96m -Xmx96m -Xgcthreads1 -collector optthruput
  sim -workload mixed:threads=1,size=384,old=0.2,total=320m,live=6m -Xms24m -Xmx24m -Xgcthreads1 -collector balanced -Xmn3m
  sim -workload mixed:threads=1,size=384,old=0.2,total=320m,live=24m -Xms96m -Xmx96m -Xgcthreads1 -collector balanced -Xmn3m
  ```

  Then look closely at the start of the third run.

  ```sh
  sim -workload mixed:threads=1,size=384,old=0.2,total=64m,live=6m -Xms24m -Xmx24m -Xgcthreads1 -collector balanced -Xmn3m -explain -report regions.html
  ```

answer: |
  | Median pause | Small heap | Large heap |
  |---|---:|---:|
  | `optthruput` | **4.2 ms** | **13 ms** |
  | `balanced` | **1.9 ms** | **2.2 ms** |

  - The whole-heap pause grows with the live data. The partial one grows far less, since it follows the collection set.
  - That has a price. In the small heap `balanced` pauses for **481 ms** in all, against **79 ms**.

  Open **`regions.html#pause=18&frame=1`**.

  ![The heap's regions, with those of the collection set outlined](regions.png)

  - Each outlined run of squares is one region of the collection set.
  - At first, partial collections take only young regions, so garbage builds up in the old ones. A *global mark*, done in increments between
    them, finds out where it is.
  - The pause in the picture comes after that mark. It takes **5** regions, and **2** of them are old ones, chosen to be defragmented. So
    the old data is compacted a little at a time.

exercises:
  - title: Size the eden
    task: New objects go to the regions of *eden*, which every partial collection takes. Make it as large as the limit on the median pause allows.
    runs:
      - {label: balanced, args: "-Xgcthreads1 -workload mixed:threads=1,size=384,old=0.2,total=32m,live=2m -Xms48m -Xmx48m -collector balanced -Xmn$eden"}
    controls:
      - {name: eden, label: Eden, start: 8m, sizes: [2m, 3m, 4m, 5m, 6m, 8m]}
    figures: [longest, median, paused]
    goals: [{figure: median, at-most: 2ms}]
    most: eden
    answer: {eden: 4m}
    why: A partial pause follows what survives in the collection set. A smaller eden gives shorter pauses, and more of them.

  - title: Short pauses in the least heap
    task: Choose the collector and the heap.
    runs:
      - {label: your choice, args: "-Xgcthreads1 -workload mixed:threads=1,size=384,old=0.2,total=32m,live=12m -Xms$heap -Xmx$heap $collector"}
    controls:
      - name: collector
        label: Collector
        start: optthruput
        options:
          - {value: optthruput, label: optthruput, args: -collector optthruput}
          - {value: balanced, label: balanced, args: -collector balanced -Xmn2m}
      - {name: heap, label: Heap, start: 24m, sizes: [20m, 24m, 28m, 32m, 36m, 40m]}
    figures: [longest, median, paused]
    goals: [{figure: longest, at-most: 5ms}]
    least: heap
    answer: {collector: balanced, heap: 32m}
    why: No heap here shortens a mark of all the live data. Regions avoid that mark only while there is room to copy into, and time to mark in increments.
