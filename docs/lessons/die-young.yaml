version: 1
description: New objects die almost at once, beside 8 MiB of data that stays.
options: [-Xms26m, -Xmx26m]
threads:
  - phases:
      - allocate: 8m
        objects: {size: 64, cluster: 63, model: forever}
      - allocate: 256m
        rate: 1g
        objects: {size: 1k, model: fixed, lifetime: 16k}
