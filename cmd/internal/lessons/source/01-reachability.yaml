title: Reachability and cycles
question: Is an object alive because something points at it?
introduction: |
  A *root* is a reference that the program holds directly, such as a local variable. A tracing collector keeps what it can
  reach from the roots. A reference counter keeps whatever has a reference to it.

prediction:
  text: |
    [`cycle.trace`](cycle.trace) makes three groups of three objects, of equal size: a ring that a root holds, a ring that
    nothing holds, and a list that nothing holds. How many groups does each collector keep?
  choices:
    - Both keep only the ring that the root holds
    - Tracing keeps one group, and counting keeps both rings
    - Both keep the two rings
    - Tracing keeps one group, and counting keeps all three
  right: b

experiment:
  task: |
    The slider moves the collection to another line of the trace. Which lines make the collectors differ? In the trace,
    `a` allocates an object, `w` stores a reference in one, and `+` and `-` add and drop a root.
  runs: &both
    - {label: tracing, args: -trace lesson:cycle.trace -system-gc-before $line -Xmx1m -collector optthruput}
    - {label: counting, args: -trace lesson:cycle.trace -system-gc-before $line -Xmx1m -collector refcount}
  controls:
    - {name: line, label: Collect before line, start: 26, numbers: [4, 6, 9, 12, 14, 16, 17, 18, 21, 23, 25, 26]}
  figures: [kept]

commands: |
  ```sh
  sim -trace lesson:cycle.trace -system-gc-before 26 -Xmx1m -collector optthruput -report trace.html
  sim -trace lesson:cycle.trace -system-gc-before 26 -Xmx1m -collector refcount
  ```

  Then try a program that drops every list that it makes, but first closes one in ten into a ring.

  ```sh
  sim -workload cycles:total=24m -Xmx2m -collector semispace
  sim -workload cycles:total=24m -Xmx2m -collector refcount -report leak.html
  ```

answer: |
  Open **`trace.html#pause=1&step=6`**, and step through the objects.

  ![Nine objects after marking: the held ring is black, and the other ring and the list are white](reachability-objects.png)

  - Tracing keeps **192 B**, which is one group. It never visits the dead objects, so it does not matter what they point at.
  - Counting keeps **384 B**, which is two. It frees the list, head first, but each object of the dead ring still has a reference from its neighbour.

  Now open **`leak.html`**, whose program drops every list that it makes, but first closes some into rings.

  ![Each collection frees less than the one before, until the heap is full](reachability-leak.png)

  - The tracing collector finishes, although it uses only half of the heap at a time. The counter runs out of memory with **0 B** alive.

  Systems that count references therefore add a tracing collector for cycles, or leave the programmer to break them with weak references.

exercises:
  - title: The first leak
    task: In [`cycle.trace`](cycle.trace), find the first line before which a collection leaves the counter with more than the tracer.
    runs: *both
    controls:
      - {name: line, label: Collect before line, start: 9, numbers: [4, 6, 9, 12, 14, 16, 17, 18, 21, 23, 25, 26]}
    figures: [kept]
    goals: [{figure: kept, above: true}]
    least: line
    answer: {line: 18}
    why: Closing the second ring does no harm. The leak begins when its root lets it go, and no count falls to zero.

  - title: How many rings can it bear?
    task: This program drops every list that it makes, but first closes some into rings. Close as many as the counter can bear.
    runs:
      - {label: counting, args: "-workload cycles:total=8m,rings=$rings -Xmx2m -collector refcount"}
    controls:
      - {name: rings, label: Lists that are rings, start: 0.5, shares: [0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 1]}
    figures: [kept]
    most: rings
    answer: {rings: 0.1}
    why: Every ring stays for ever, so the leak grows with all that the program allocates. In a longer run, any share of rings would be too many.
