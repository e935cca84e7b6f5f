version: 1
description: A server that loads its data, then answers requests while a batch job comes and goes.

collector: gencon
options: [-Xms64m, -Xmx64m, -Xmn16m]
seed: 1

threads:
  - name: http
    count: 4
    phases:
      - name: load the catalogue
        allocate: 8m
        objects:
          - {size: 48, max-size: 200, cluster: 7, model: forever}
      - name: serve
        duration: 400ms
        rate: 300m
        mutation: 0.02
        objects:
          - {weight: 95, size: 24, max-size: 96, cluster: 5, lifetime: 64k}   # requests
          - {weight: 5, size: 128, cluster: 3, lifetime: 40m, model: weibull}  # sessions
          - {weight: 0.01, size: 64k, max-size: 512k, slots: 0}                # buffers

  - name: batch
    start: 100ms
    rounds: 2
    phases:
      - allocate: 12m
        rate: 200m
        release: true
        objects:
          - {size: 64, slots: 1, cluster: 1000, model: forever}
      - duration: 50ms

actions:
  - {do: system-gc, at: 350ms}
