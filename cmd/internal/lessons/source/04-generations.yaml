title: Why generations work, and when they do not
question: Is a nursery always a gain?
introduction: |
  `gencon` puts new objects in a small *nursery*. When that fills, a *scavenge* copies the survivors out, and pays nothing for
  the dead. Objects that go on surviving are *tenured*, or promoted, to a space that scavenges leave alone. `optthruput` has
  no nursery, and marks all that is alive each time.

prediction:
  text: |
    Two programs build the same long-lived data, and then allocate the same amount. In [`die-young.yaml`](die-young.yaml) new
    objects die almost at once. In [`die-later.yaml`](die-later.yaml) each lives for half a nursery's worth of allocation.
    Which collector spends less time in pauses on each?
  choices:
    - gencon if objects die young, and optthruput if they die later
    - optthruput if objects die young, and gencon if they die later
    - gencon, on both programs
    - optthruput, on both programs
  right: a

experiment:
  task: The objects now die almost at once. Move the slider up to three MiB for the second program.
  runs:
    - {label: optthruput, args: "-workload lesson:die-young.yaml:threads.0.phases.1.objects.lifetime=$lifetime -collector optthruput"}
    - {label: gencon, args: "-workload lesson:die-young.yaml:threads.0.phases.1.objects.lifetime=$lifetime -Xmn6m -Xgc:noConcurrentMark"}
  controls:
    - {name: lifetime, label: Lifetime of an object, start: 16k, sizes: [16k, 128k, 512k, 1m, 2m, 3m]}
  figures: [paused, median, promoted, globals]

commands: |
  ```sh
  sim -workload lesson:die-young.yaml -log none -collector optthruput
  sim -workload lesson:die-young.yaml -log none -Xmn6m -Xgc:noConcurrentMark -report young.html
  sim -workload lesson:die-later.yaml -log none -collector optthruput
  sim -workload lesson:die-later.yaml -log none -Xmn6m -Xgc:noConcurrentMark -report later.html
  ```

answer: |
  | Time in pauses | `optthruput` | `gencon` |
  |---|---:|---:|
  | Objects die young | **63 ms** | **42 ms** |
  | Objects die later | **78 ms** | **210 ms** |

  Open **`young.html`**.

  ![Once the long-lived data is tenured, each scavenge is short and frees nearly the whole nursery](generations-young.png)

  - When objects die young, `gencon` pauses more often, but its median pause is **506 µs** against **4.2 ms**. It promotes **8 MiB**, which is
    the long-lived data, and does not trace that again.

  Then open **`later.html`**.

  ![Tenure keeps filling with objects that die there, and global collections follow](generations-later.png)

  - When they die later, `gencon` promotes **241 MiB**, which is nearly all that was allocated. It copies each object just before its death,
    and still needs **22** global collections to be rid of them.

  Generations are a bet that most objects die young. A queue or a cache that holds every object for a while loses that bet.

exercises:
  - title: Where the bet is lost
    task: In this smaller program, find the longest lifetime at which the nursery still pays.
    runs:
      - {label: optthruput, args: "-workload mixed:threads=1,size=256,live=4m,old=0,mutation=0,model=fixed,lifetime=$lifetime,total=40m,rate=1g -Xms9m -Xmx9m -Xgcthreads1 -collector optthruput"}
      - {label: gencon, args: "-workload mixed:threads=1,size=256,live=4m,old=0,mutation=0,model=fixed,lifetime=$lifetime,total=40m,rate=1g -Xms9m -Xmx9m -Xgcthreads1 -Xmn3m -Xgc:noConcurrentMark"}
    controls:
      - {name: lifetime, label: Lifetime of an object, start: 1m, sizes: [16k, 32k, 64k, 128k, 256k, 512k, 1m]}
    figures: [paused, promoted]
    goals: [{figure: paused, below: true}]
    most: lifetime
    answer: {lifetime: 256k}
    why: A scavenge copies whatever is younger than the lifetime. That cost grows with the lifetime, while a mark of the whole heap hardly changes.

  - title: Room to die young
    task: Each object lives for one MiB of allocation, and nothing lives longer. Keep them all out of tenure, with the least nursery.
    runs:
      - {label: gencon, args: "-workload lifetimes:model=fixed,mean=1m,size=256,total=24m,rate=1g -Xms16m -Xmx16m -Xmn$nursery -Xgc:noConcurrentMark"}
    controls:
      - {name: nursery, label: Nursery, start: 1m, sizes: [1m, 1536k, 2m, 3m, 4m, 6m, 8m]}
    figures: [promoted, scavenges, paused]
    goals: [{figure: promoted, at-most: 0}]
    least: nursery
    answer: {nursery: 6m}
    why: Survivor space is only a part of the nursery. It must hold all that is alive at a scavenge, or the rest overflows into tenure.
