title: Fragmentation and compaction
question: Can a heap that is mostly free run out of memory?
introduction: |
  A sweep leaves the survivors where they are, so free memory is the gaps between them. An object needs one gap that is large
  enough. *Compaction* slides the survivors together, and corrects every reference to them.

prediction:
  text: |
    This program keeps small objects scattered over less than a quarter of the heap. Now and then it asks for an array of up to
    a sixteenth of the heap. No area is set aside for those (`-Xnoloa`). Does it finish if the collector may not compact?
  choices:
    - No, it runs out of memory
    - Yes, but with many more collections
    - Yes, since three quarters of the heap are free
  right: a

experiment:
  task: Change the size of the arrays, and the heap. When does the collector need to compact?
  runs:
    - {label: no compaction, args: "-collector optthruput -workload fragmenter:live=768k,total=32m,large=0.003,large-size=$array -Xmx$heap -Xnoloa -Xnocompactgc"}
    - {label: compaction, args: "-collector optthruput -workload fragmenter:live=768k,total=32m,large=0.003,large-size=$array -Xmx$heap -Xnoloa"}
  controls:
    - {name: array, label: Largest array, start: 256k, sizes: &arrays [16k, 32k, 64k, 96k, 128k, 192k, 256k, 384k, 512k]}
    - {name: heap, label: Heap, start: 4m, sizes: [2m, 3m, 4m, 6m, 8m, 12m, 16m]}
  figures: [kept, globals, compactions, longest]

commands: |
  ```sh
  sim -collector optthruput -workload fragmenter:live=768k,total=32m,large=0.003,large-size=256k -Xmx4m -Xnoloa -Xnocompactgc
  sim -collector optthruput -workload fragmenter:live=768k,total=32m,large=0.003,large-size=256k -Xmx4m -Xnoloa -explain -report compact.html
  ```

answer: |
  - Without compaction it runs out of memory. There is no room for **251 KiB**, although only **847 KiB** of the **4 MiB** heap is alive.

  Open **`compact.html#pause=7&frame=2&colour=occupancy`** for the heap after the sweep.

  ![After the sweep, survivors are scattered all over the heap](fragmentation-swept.png)

  - With compaction allowed, the collector says why it needs one: the largest gap is **229 KiB**.

  Step on to **`compact.html#pause=7&frame=3&colour=occupancy`**.

  ![After the compaction, the survivors lie together and the rest is free](fragmentation-compacted.png)

  - The program now finishes. That pause took **1.5 ms**, against **1.2 ms** for the first, which only marked and swept.
  - Since it costs more, the collector compacts only when it has a reason: in **2** of **17** collections here.

exercises:
  - title: The largest gap
    task: The collector may not compact. Ask for the largest arrays that the gaps can still hold.
    runs:
      - {label: no compaction, args: "-collector optthruput -workload fragmenter:live=768k,total=32m,large=0.003,large-size=$array -Xmx4m -Xnoloa -Xnocompactgc"}
    controls:
      - {name: array, label: Largest array, start: 512k, sizes: *arrays}
    figures: [kept, globals]
    most: array
    answer: {array: 96k}
    why: An array needs one gap. The survivors cut the free memory into many, so the limit is a small share of what is free.

  - title: What compaction saves
    task: Finish in the least heap. You may let the collector compact.
    runs:
      - {label: optthruput, args: "-collector optthruput -workload fragmenter:live=768k,total=32m,large=0.003,large-size=256k -Xmx$heap -Xnoloa $compaction"}
    controls:
      - name: compaction
        label: Compaction
        start: never
        options:
          - {value: never, label: never, args: -Xnocompactgc}
          - {value: needed, label: when needed}
      - {name: heap, label: Heap, start: 4m, sizes: [1m, 1536k, 2m, 3m, 4m, 6m, 8m]}
    figures: [globals, compactions, paused]
    least: heap
    answer: {compaction: needed, heap: 1536k}
    why: With compaction the heap need only hold the live data and one array. The price is many more collections.
