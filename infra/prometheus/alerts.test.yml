# promtool test rules infra/prometheus/alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: a busy, healthy system raises nothing
    interval: 1m
    input_series:
      - { series: 'up{job="unchart", role="api"}', values: 1x90 }
      - { series: 'up{job="unchart", role="intake"}', values: 1x90 }
      - { series: 'up{job="unchart", role="sampler", instance="a"}', values: 1x90 }
      - { series: 'up{job="unchart", role="sampler", instance="b"}', values: 0x90 }
      - { series: 'up{job="unchart", role="aggregator"}', values: 1x90 }
      - { series: 'unchart_dependency_up{dependency="redis"}', values: 1x80 0 1x9 }
      - { series: unchart_redis_memory_ratio, values: 0.5x90 }
      - { series: unchart_redis_risks, values: 0x90 }
      - { series: unchart_charts_open, values: 40x90 }
      - { series: 'unchart_charts_total{status="done"}', values: 0+100x90 }
      - { series: 'unchart_charts_total{status="failed"}', values: 0+2x90 }
      - { series: 'unchart_queue_oldest_seconds{queue="sample"}', values: 60x90 }
      - { series: 'unchart_model_seconds_count{model="m", outcome="answered"}', values: 0+100x90 }
      - { series: 'unchart_model_seconds_count{model="m", outcome="cancelled"}', values: 0+90x90 }
      - { series: 'unchart_batches{state="paused"}', values: 1x30 0x59 }
    promql_expr_test:
      - expr: max_over_time(ALERTS{alertstate="firing"}[90m])
        eval_time: 90m
        exp_samples: []

  - name: each fault raises its alert
    interval: 1m
    input_series:
      - { series: 'up{job="unchart", role="api"}', values: 1x90 }
      - { series: 'up{job="unchart", role="intake"}', values: 1x90 }
      - { series: 'up{job="unchart", role="aggregator"}', values: 1x90 }
      - { series: 'unchart_dependency_up{dependency="storage", instance="a"}', values: 1x90 }
      - { series: 'unchart_dependency_up{dependency="storage", instance="b"}', values: 0x90 }
      - { series: unchart_redis_memory_ratio, values: 0.75x90 }
      - { series: unchart_redis_risks, values: 1x90 }
      - { series: 'unchart_charts_total{status="done"}', values: 0+100x90 }
      - { series: 'unchart_charts_total{status="failed"}', values: 0+10x90 }
      - { series: 'unchart_queue_oldest_seconds{queue="sample"}', values: 0+60x90 }
      - { series: 'unchart_model_seconds_count{model="m", outcome="answered"}', values: 0+100x90 }
      - { series: 'unchart_model_seconds_count{model="m", outcome="rate-limited"}', values: 0+50x90 }
      - { series: 'unchart_batches{state="paused"}', values: 1x90 }
    promql_expr_test:
      - expr: count by (alertname, dependency, queue, model) (ALERTS{alertstate="firing"})
        eval_time: 90m
        exp_samples:
          - { labels: '{alertname="UnchartRoleDown"}', value: 1 }
          - { labels: '{alertname="UnchartOutage", dependency="storage"}', value: 1 }
          - { labels: '{alertname="UnchartRedisNearlyFull"}', value: 1 }
          - { labels: '{alertname="UnchartRedisUnsafe"}', value: 1 }
          - { labels: '{alertname="UnchartFallingBehind", queue="sample"}', value: 1 }
          - { labels: '{alertname="UnchartChartsFailing"}', value: 1 }
          - { labels: '{alertname="UnchartModelFailing", model="m"}', value: 1 }
          - { labels: '{alertname="UnchartBatchPaused"}', value: 1 }

  - name: open charts that stop ending are stuck, even with no counter left to read
    interval: 1m
    input_series:
      - { series: unchart_charts_open, values: 5x90 }
      - { series: 'unchart_charts_total{status="done"}', values: 0+100x30 }
    alert_rule_test:
      - { alertname: UnchartStuck, eval_time: 40m, exp_alerts: [] }
      - alertname: UnchartStuck
        eval_time: 70m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: "Charts are open, and none has ended for 15 minutes." }

  - name: two roles that are down are each named
    interval: 1m
    input_series:
      - { series: 'up{job="unchart", role="api"}', values: 1x10 }
      - { series: 'up{job="unchart", role="intake"}', values: 0x10 }
      - { series: 'up{job="unchart", role="aggregator"}', values: 1x10 }
    promql_expr_test:
      - expr: count by (role) (ALERTS{alertname="UnchartRoleDown", alertstate="firing"})
        eval_time: 5m
        exp_samples:
          - { labels: '{role="intake"}', value: 1 }
          - { labels: '{role="sampler"}', value: 1 }
