title: Barriers and the lost object
question: Why must the collector hear of the program's stores?
introduction: |
  A *write barrier* is a few instructions that run with each store of a reference. Under `gencon` it adds a tenured object to the
  *remembered set* when it is made to point at a young one. During a concurrent mark it dirties the *card*, a small stretch of the heap,
  that holds the object stored into.

prediction:
  text: |
    A concurrent mark has scanned object A, and has not yet reached B, which holds the only reference to C. The program copies
    that reference into A, and erases it from B. With no barrier, who marks C?
  choices:
    - The mark, when it reaches B
    - The final pause, when it scans the roots again
    - Nobody, and C is freed while A points at it
  right: c

experiment:
  task: The card barrier is off, and the heap is checked at each collection. Look at the lost object below, and then put the barrier back.
  runs:
    - {label: optavgpause, args: -scenario concurrent-mark -Xconcurrentlevel$level $barrier}
  controls:
    - name: barrier
      label: Card barrier
      start: "off"
      options:
        - {value: "off", label: "off", args: -break-barrier card}
        - {value: "on", label: "on", args: -verify}
    - {name: level, label: Bytes marked per byte allocated, start: 8, numbers: [2, 4, 8, 16, 32]}
  figures: [globals]

drawing: lost-object

commands: |
  `-break-barrier` leaves a barrier out, and checks the heap at each collection.

  ```sh
  sim -scenario concurrent-mark -verify -report cards.html
  sim -scenario concurrent-mark -break-barrier card -report lost.html
  sim -workload demo:live=512k -Xmx2m -verify
  sim -workload demo:live=512k -Xmx2m -break-barrier remembered-set
  ```

answer: |
  Open **`cards.html#pause=2&colour=marks`**.

  ![The heap as the final pause begins, with a dot for each dirty card](barriers.png)

  - Each dot is a dirty card. The collector scans the marked objects on those cards again before it sweeps, and so finds C through A. With the barrier, the run passes every check.
  - With no card barrier, nobody marks C: A is not scanned again, and B no longer leads there. The run stops with a *lost object*. The object at
    **0x1000d1d00** has the part of A. It points at **0x1002c8000**, which is unmarked and about to be swept. A new object stored into A is lost in the same way.

  Open **`lost.html`**, which starts at the loss.

  ![The marked object that points at the unmarked one, which the sweep is about to free](barriers-lost.png)

  - Without the remembered set, `gencon` loses an object with no concurrency at all. A scavenge does not trace tenure, so it misses a young object that only
    a tenured one points at. The first **2** scavenges do no harm, since nothing was in tenure when they began.

  A real VM has no such check. It would use the memory again, and fail much later, somewhere else.

exercises:
  - title: Which barrier?
    task: This program runs under gencon with no concurrent mark. Leave out the one barrier that it cannot do without.
    runs:
      - {label: gencon, args: "-workload demo:live=512k,total=6m -Xmx2m -Xgc:noConcurrentMark $barrier"}
    controls:
      - name: barrier
        label: Left out
        start: none
        options:
          - {value: none, label: nothing, args: -verify}
          - {value: card, label: card barrier, args: -break-barrier card}
          - {value: remembered-set, label: remembered set, args: -break-barrier remembered-set}
    figures: [scavenges, promoted]
    ending: loses an object
    answer: {barrier: remembered-set}
    why: Cards serve only a concurrent mark. A scavenge needs the remembered set to find the young objects that tenured ones point at.

  - title: Hide the bug
    task: The remembered set is broken. Let the program finish all the same, with the lowest tenure age.
    runs:
      - {label: gencon, args: "-workload demo:live=128k,total=6m -Xms4m -Xmx4m -Xmn2m -Xgc:scvTenureAge=$age,scvNoAdaptiveTenure -break-barrier remembered-set"}
    controls:
      - {name: age, label: Tenure age, start: 1, numbers: [1, 2, 3, 4, 5, 6, 8, 10, 14]}
    figures: [scavenges, promoted]
    least: age
    answer: {age: 3}
    why: Nothing is lost until a scavenge begins with something in tenure. A short test can pass with a broken barrier, which is why such bugs live long.
