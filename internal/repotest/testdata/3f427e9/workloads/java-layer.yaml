version: 1
description: References, finalizers, class unloading and every action, in one short run.

options: -Xms16m -Xmx16m -XX:+IdleTuningGcOnIdle

threads:
  - name: app
    count: 2
    phases:
      - allocate: 24m
        rate: 400m
        objects:
          - &small {weight: 90, size: 32, max-size: 128, lifetime: 256k}
          - {<<: *small, weight: 2, type: soft, lifetime: 8m}
          - {<<: *small, weight: 2, type: weak, lifetime: 8m, referent-lifetime: 1m}
          - {<<: *small, weight: 1, type: phantom, lifetime: 8m}
          - {<<: *small, weight: 1, type: finalizable, finalize: 2us, resurrect: 5%}
          - {<<: *small, weight: 0.1, type: class-loader, classes: 20}
          - {<<: *small, weight: 0.1, type: anonymous-class}

actions:
  - {do: sample, size: 512k}
  - {do: compile, every: 4ms, for: 3ms}
  - {do: critical, every: 5ms, for: 500us}
  - {do: spin, every: 20ms, for: 2ms}
  - {do: system-gc, every-allocated: 10m}
  - {do: heap-walk, at: 15ms}
  - {do: gc-check, at: 25ms}
  - {do: idle, at: 35ms, for: 10ms}
  - {do: softmx, at: 40ms, size: 16m}
  - {do: checkpoint, at: 50ms}
