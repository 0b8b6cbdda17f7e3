# promtool test rules deploy/prometheus-rules.test.yml
rule_files: [prometheus-rules.yml]
evaluation_interval: 30s
tests:
  - name: lasting faults fire on their own instance, and passing ones do not
    interval: 1m
    input_series:
      - { series: 'loopwatch_eventloop_delay_p99_seconds{instance="ill"}', values: 0.4x15 }
      - { series: 'loopwatch_eventloop_delay_p99_seconds{instance="well"}', values: 0.002x13 0.4 0.4 }
      - { series: 'loopwatch_eventloop_delay_max_seconds{instance="ill"}', values: 0x14 6 }
      - { series: 'loopwatch_eventloop_delay_max_seconds{instance="well"}', values: 0.07x15 }
      - { series: 'loopwatch_eventloop_utilization{instance="ill"}', values: 0.95x15 }
      - { series: 'loopwatch_eventloop_utilization{instance="well"}', values: 0.3x12 1 1 1 }
      - { series: 'loopwatch_pool_wait_oldest_seconds{instance="ill"}', values: 3x15 }
      - { series: 'loopwatch_pool_wait_oldest_seconds{instance="well"}', values: 0x13 3 3 }
      - { series: 'loopwatch_agent_dropped_total{instance="ill"}', values: 0+1x15 }
      - { series: 'loopwatch_agent_dropped_total{instance="well"}', values: 0x11 9 9 9 9 }
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - { labels: '{alertname="LoopwatchDelayHigh", instance="ill"}', value: 1 }
          - { labels: '{alertname="LoopwatchLoopBlocked", instance="ill"}', value: 1 }
          - { labels: '{alertname="LoopwatchLoopSaturated", instance="ill"}', value: 1 }
          - { labels: '{alertname="LoopwatchPoolBacklog", instance="ill"}', value: 1 }
          - { labels: '{alertname="LoopwatchDroppingEvents", instance="ill"}', value: 1 }
