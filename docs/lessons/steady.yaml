version: 1
description: Steady allocation beside 6 MiB of small objects that stay.
options: [-Xms40m, -Xmx40m, -Xgcthreads1]
threads:
  - phases:
      - allocate: 6m
        objects: {size: 16, slots: 1, cluster: 64, model: forever}
      - allocate: 80m
        rate: 64m
        objects: {size: 512}
