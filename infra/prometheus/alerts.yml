groups:
  - name: unchart
    rules:
      - alert: UnchartRoleDown
        # A stopped container leaves DNS, so its target is absent instead of down.
        expr: |
          (
            label_replace(vector(1), "role", "api", "", "") or label_replace(vector(1), "role", "intake", "", "")
            or label_replace(vector(1), "role", "sampler", "", "") or label_replace(vector(1), "role", "aggregator", "", "")
          ) unless on (role) up{job="unchart"} == 1
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No {{ $labels.role }} process is up. Its work waits until one starts.

      - alert: UnchartOutage
        expr: min by (dependency) (unchart_dependency_up) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.dependency }} refuses writes. Work waits for it; run unchart doctor."

      - alert: UnchartRedisNearlyFull
        expr: max(unchart_redis_memory_ratio) > 0.7
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Redis is nearly full, and new work is refused from 80%. Raise maxmemory or delete old batches.

      - alert: UnchartRedisUnsafe
        expr: max(unchart_redis_risks) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Redis evicts keys when it is full, so it can lose accepted work. Run unchart doctor.

      - alert: UnchartStuck
        expr: max(unchart_charts_open) > 0 unless sum(rate(unchart_charts_total[15m])) > 0
        for: 15m
        labels: { severity: critical }
        annotations:
          summary: Charts are open, and none has ended for 15 minutes.

      - alert: UnchartFallingBehind
        expr: max by (queue) (unchart_queue_oldest_seconds) > 1800
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Jobs wait over 30 minutes in the {{ $labels.queue }} queue. Add workers.

      - alert: UnchartChartsFailing
        expr: sum(rate(unchart_charts_total{status="failed"}[10m])) / sum(rate(unchart_charts_total[10m])) > 0.05
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Over 5% of charts fail. unchart_failures_total has the causes.

      - alert: UnchartModelFailing
        expr: |
          sum by (model) (rate(unchart_model_seconds_count{outcome!~"answered|cancelled"}[10m]))
          / sum by (model) (rate(unchart_model_seconds_count[10m])) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Over a quarter of the calls to {{ $labels.model }} fail or are rate-limited.

      - alert: UnchartBatchPaused
        expr: max(unchart_batches{state="paused"}) > 0
        for: 1h
        labels: { severity: info }
        annotations:
          summary: A batch has been paused for an hour. unchart status says why.
