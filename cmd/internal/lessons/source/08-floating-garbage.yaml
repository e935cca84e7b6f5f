title: Floating garbage
question: What does it cost to mark while the program runs?
introduction: |
  `optavgpause` does most of its marking between pauses. The program pays as it allocates: `-Xconcurrentlevel` is the bytes
  marked for each byte allocated. A mark is never taken back, even if the object dies a moment later.

prediction:
  text: |
    [`churn.yaml`](churn.yaml) keeps a constant amount alive, and replaces half of it all the time. How much does a concurrent mark find
    alive, beside one that stops the program?
  choices:
    - The same, however slowly it marks
    - Less, since objects die while it marks
    - More, but a slower mark finds less
    - More, and the slower it marks the more it finds
  right: d

experiment:
  task: Slow the concurrent mark down, and speed it up.
  runs:
    - {label: in a pause, args: -workload lesson:churn.yaml -collector optthruput}
    - {label: concurrent, args: "-workload lesson:churn.yaml -collector optavgpause -Xgc:noConcurrentSweep -Xconcurrentslack1m -Xconcurrentlevel$level"}
  controls:
    - {name: level, label: Bytes marked per byte allocated, start: 8, numbers: &levels [1, 2, 3, 4, 6, 8, 12, 16, 32]}
  figures: [marked, globals, longest]

commands: |
  ```sh
  sim -workload lesson:churn.yaml -collector optthruput
  sim -workload lesson:churn.yaml -collector optavgpause -Xgc:noConcurrentSweep -Xconcurrentslack1m -Xconcurrentlevel8
  sim -workload lesson:churn.yaml -collector optavgpause -Xgc:noConcurrentSweep -Xconcurrentslack1m -Xconcurrentlevel2 -report float.html
  ```

answer: |
  | Marking | Found live, the first time | Collections | Median pause of a collection |
  |---|---:|---:|---:|
  | In a pause | **4 MiB** | **5** | **2.1 ms** |
  | Concurrent | **5.1 MiB** | **7** | **1.3 ms** |
  | Concurrent and slow | **6.4 MiB** | **9** | **1.3 ms** |

  Open **`float.html`**.

  ![After each concurrent collection, the bytes in use stay well above the truly live bytes](floating-garbage.png)

  - Only **4 MiB** is truly alive, and the mark that stops the program finds just that.
  - A concurrent mark also keeps the objects that died after it had marked them. They are *floating garbage*, and wait for the next collection.
  - The slower mark gives more objects the time to die, so each collection frees less, and more collections are needed.

  Concurrent marking buys shorter pauses with memory and CPU time.

exercises:
  - title: Less floating garbage
    task: Two MiB are truly alive here. Keep the floating garbage down, and tax the program's allocations as lightly as you can.
    runs:
      - {label: concurrent, args: "-workload mixed:threads=1,size=256,live=1m,old=0,model=fixed,lifetime=1m,total=24m,rate=1g -Xnoloa -collector optavgpause -Xgc:noConcurrentSweep -Xconcurrentslack512k -Xms6m -Xmx6m -Xconcurrentlevel$level"}
    controls:
      - {name: level, label: Bytes marked per byte allocated, start: 1, numbers: *levels}
    figures: [marked, globals, longest]
    goals: [{figure: marked, at-most: 2700k}]
    least: level
    answer: {level: 6}
    why: A faster mark is over sooner, so fewer of the objects that it has marked have the time to die.

  - title: Pay with memory
    task: The mark stays slow, and two MiB are alive. Keep the collections few, in the least heap.
    runs:
      - {label: concurrent, args: "-workload mixed:threads=1,size=256,live=1m,old=0,model=fixed,lifetime=1m,total=24m,rate=1g -Xnoloa -collector optavgpause -Xgc:noConcurrentSweep -Xconcurrentslack512k -Xms$heap -Xmx$heap -Xconcurrentlevel2"}
    controls:
      - {name: heap, label: Heap, start: 6m, sizes: [5m, 6m, 7m, 8m, 9m, 10m, 12m]}
    figures: [marked, globals, longest]
    goals: [{figure: globals, at-most: 5}]
    least: heap
    answer: {heap: 8m}
    why: The heap has to hold the floating garbage too, and the room that is still free when a mark ends.
