version: 1
description: Steady allocation beside 12 MiB of small objects that stay.
options: [-Xms80m, -Xmx80m, -Xgcthreads1]
threads:
  - phases:
      - allocate: 12m
        objects: {size: 16, slots: 1, cluster: 64, model: forever}
      - allocate: 160m
        rate: 64m
        objects: {size: 512}
