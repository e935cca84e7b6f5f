title: Tenuring and nepotism
question: Can a dead object keep others alive?
introduction: |
  Each scavenge that an object survives adds one to its age, and at the *tenure age* it moves to tenure. A scavenge does not
  trace tenure, so it has to assume that every tenured object is alive, and keep whatever those point at.

prediction:
  text: |
    A linked queue always holds a hundred nodes: they join at the tail and leave at the head, and each points at the next younger one.
    In the second run the queue first stands still for a few scavenges, so that its nodes are tenured. How much more does that run promote?
  choices:
    - Nothing more, since the nodes die as quickly as before
    - About the hundred nodes that stood still
    - Nearly every node that joins the queue from then on
  right: c

experiment:
  task: Change how long the second queue stands still, and the tenure age. Then have it clear its links.
  runs:
    - {label: moving queue, args: "-workload queue:total=48m -Xmn2m -Xgc:scvTenureAge=$age,scvNoAdaptiveTenure"}
    - {label: queue that waits, args: "-workload queue:total=48m,wait=$wait,unlink=$unlink -Xmn2m -Xgc:scvTenureAge=$age,scvNoAdaptiveTenure"}
  controls:
    - {name: wait, label: Garbage made while it waits, start: 8m, sizes: &waits [512k, 1m, 2m, 3m, 4m, 6m, 8m, 12m]}
    - &age {name: age, label: Tenure age, start: 2, numbers: [1, 2, 3, 4, 5, 6, 8, 10, 14]}
    - name: unlink
      label: A node that leaves
      start: keeps
      options:
        - {value: keeps, label: keeps its link, args: "false"}
        - {value: clears, label: clears its link, args: "true"}
  figures: [promoted, paused, scavenges]

commands: |
  ```sh
  sim -workload queue:total=48m -Xmn2m -Xgc:scvTenureAge=2,scvNoAdaptiveTenure
  sim -workload queue:total=48m,wait=8m -Xmn2m -Xgc:scvTenureAge=2,scvNoAdaptiveTenure -report queue.html
  sim -workload queue:total=48m,wait=8m,unlink=true -Xmn2m -Xgc:scvTenureAge=2,scvNoAdaptiveTenure
  ```

answer: |
  - The queue that never stands still promotes **0 B**. No node lives long enough.
  - The one that waits promotes **12 MiB**, although the queue is never more than **6.2 KiB**. Its pauses take **72 ms** in all, against **16 ms**.

  Open **`queue.html`**.

  ![The bytes in use climb with every scavenge, while the truly live bytes stay near zero](nepotism.png)

  - The last tenured node leaves the queue and dies, but still points at a young one. That points at the next, and so on to the
    tail. So every node that ever joined survives, is tenured in its turn, and does the same for those after it. This is *nepotism*.
  - Clearing each node's link as it leaves breaks the chain. The queue then promotes **6.2 KiB**: just the nodes that waited.

  A higher tenure age makes such accidents rarer, at the price of copying long-lived data more often. Without
  `scvNoAdaptiveTenure` the collector chooses the age itself, and `-explain` says how.

exercises:
  - title: Too young for tenure
    task: You cannot change this program, whose queue stands still for a while. Stop the nepotism with the lowest tenure age.
    runs:
      - {label: gencon, args: "-workload queue:total=16m,wait=6m -Xmn2m -Xgc:scvTenureAge=$age,scvNoAdaptiveTenure"}
    controls: [*age]
    figures: [promoted, paused, scavenges]
    goals: [{figure: promoted, at-most: 0}]
    least: age
    answer: {age: 6}
    why: The nodes must stay young through every scavenge of the wait. One tenured node is enough to start the chain.

  - title: Cause it
    task: Start the chain with the shortest wait.
    runs:
      - {label: gencon, args: "-workload queue:total=16m,wait=$wait -Xmn2m -Xgc:scvTenureAge=3,scvNoAdaptiveTenure"}
    controls:
      - {name: wait, label: Garbage made while it waits, start: 512k, sizes: *waits}
    figures: [promoted, paused, scavenges]
    goals: [{figure: promoted, at-least: 1m}]
    least: wait
    answer: {wait: 4m}
    why: The wait has to span enough scavenges for a node to reach the tenure age. A longer one does no more harm.
