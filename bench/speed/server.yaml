version: 1
description: An hour of a server that keeps 600 MiB alive, and allocates 200 MiB/s in objects of about 60 bytes
options: -Xms2g -Xmx2g

threads:
  - name: http
    count: 50
    phases:
      - allocate: 576m
        objects:
          - {size: 24, max-size: 88, cluster: 3, lifetime: 28g}
      - duration: 1h
        pace: 200m
        mutation: 0.02
        objects:
          - {weight: 90, size: 24, max-size: 88, cluster: 3}
          - {weight: 8, size: 24, max-size: 88, cluster: 3, lifetime: 128m}
          - {weight: 2, size: 24, max-size: 88, cluster: 3, lifetime: 28g}
