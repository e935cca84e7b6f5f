title: Utilisation against pause time
question: Are short pauses enough?
introduction: |
  Many short pauses close together hold a program up as much as one long one. *Minimum mutator utilisation* (MMU) measures that: it
  is the share of the time that the program gets in the worst window of a given length. `metronome` collects in short *quanta*, and spaces them so
  that the program keeps a target share of any window of a set length.

prediction:
  text: |
    Which collector has the shorter pauses on [`steady.yaml`](steady.yaml), and which finishes first?
  choices:
    - metronome has the shorter pauses, and finishes first
    - metronome has the shorter pauses, but finishes later
    - optthruput has the shorter pauses, and finishes first
  right: b

experiment:
  task: Promise the program more of the time. Do its pauses get better?
  runs:
    - {label: optthruput, args: -workload lesson:steady.yaml -collector optthruput}
    - {label: metronome, args: "-workload lesson:steady.yaml -collector metronome -Xgc:targetUtilization=$target"}
  controls:
    - {name: target, label: Share promised to the program, start: 70, unit: "%", numbers: &targets [30, 40, 50, 60, 70, 80, 85, 90, 95]}
  figures: [longest, utilisation, elapsed, globals]

commands: |
  ```sh
  sim -workload lesson:steady.yaml -log none -collector optthruput -report stop.html
  sim -workload lesson:steady.yaml -log none -collector metronome -report quanta.html
  sim -workload lesson:steady.yaml -collector metronome -Xgc:targetUtilization=90
  ```

answer: |
  | | Longest pause | Time outside pauses | Finished in |
  |---|---:|---:|---:|
  | `optthruput` | **32 ms** | **95%** | **1.3 s** |
  | `metronome` | **3 ms** | **85%** | **1.5 s** |
  | `metronome`, promising more | **39 ms** | **89%** | **1.5 s** |

  ![Utilisation by window: metronome's rises first, and optthruput's ends highest](utilisation.png)

  Each report draws its own run's curve: see **`stop.html`** and **`quanta.html`**.

  - Each curve is at zero until the window is longer than the longest pause. At the far right it reaches the share of the whole run.
  - `metronome` is better for short windows and worse for long ones. It has to start early, so it collects **5** times, against **2**.
  - Promising more leaves the collector too little time to keep up. Memory runs out in mid-cycle, and a *synchronous* pause does the rest
    of the work at once. The long pause is back.

  No collector is best at both ends of the curve. Choose by the window that matters: a frame of video, a request, or a night's batch.

exercises:
  - title: A promise that can be kept
    task: Promise this smaller program as much of the time as you can, and keep every pause short.
    runs:
      - {label: metronome, args: "-workload lesson:steady.yaml:threads.0.phases.0.allocate=3m,threads.0.phases.1.allocate=24m -collector metronome -Xms16m -Xmx16m -Xgc:targetUtilization=$target"}
    controls:
      - {name: target, label: Share promised to the program, start: 95, unit: "%", numbers: *targets}
    figures: [longest, utilisation, elapsed]
    goals: [{figure: longest, at-most: 5ms}]
    most: target
    answer: {target: 70}
    why: The collector must finish a cycle before the program fills the heap. With too small a share it cannot, and a synchronous pause follows.

  - title: Memory for a promise
    task: The promise is fixed at eighty percent. Keep every pause short in the least heap.
    runs:
      - {label: metronome, args: "-workload lesson:steady.yaml:threads.0.phases.0.allocate=3m,threads.0.phases.1.allocate=24m -collector metronome -Xms$heap -Xmx$heap -Xgc:targetUtilization=80"}
    controls:
      - {name: heap, label: Heap, start: 12m, sizes: [10m, 12m, 14m, 16m, 18m, 20m, 24m, 28m]}
    figures: [longest, utilisation, elapsed]
    goals: [{figure: longest, at-most: 5ms}]
    least: heap
    answer: {heap: 20m}
    why: The heap must hold the live data, and all that the program allocates while a cycle goes on.
