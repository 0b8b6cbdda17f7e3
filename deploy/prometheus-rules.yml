# Alerting rules for Prometheus. Each gauge already gives a group's worst loop over the last 60 s,
# so one blocked loop on one instance is enough to fire, however large the fleet.
groups:
  - name: loopwatch
    rules:
      - alert: LoopwatchDelayHigh
        expr: loopwatch_eventloop_delay_p99_seconds > 0.05
        # One stall stays in the gauge for up to 64 s, and must not fire this by itself.
        for: 90s
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.service_name }}: p99 event-loop delay is {{ $value | humanizeDuration }}"
          description: >-
            Work waits over 50 ms for a loop of {{ $labels.loopwatch_loop_group }} on
            {{ $labels.instance }}. That instance's loopwatch output names the cause and the line.

      - alert: LoopwatchLoopBlocked
        expr: loopwatch_eventloop_delay_max_seconds > 5
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.service_name }}: an event loop was blocked for {{ $value | humanizeDuration }}"
          description: >-
            A loop of {{ $labels.loopwatch_loop_group }} on {{ $labels.instance }} served nothing for
            over 5 s. If the figure keeps rising, it is still blocked.

      - alert: LoopwatchLoopSaturated
        expr: loopwatch_eventloop_utilization > 0.9
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.service_name }}: an event loop is {{ $value | humanizePercentage }} busy"
          description: >-
            A loop of {{ $labels.loopwatch_loop_group }} on {{ $labels.instance }} has almost no idle
            time. Requests may be waiting in socket buffers, where the delay does not count them.

      - alert: LoopwatchPoolBacklog
        expr: loopwatch_pool_wait_oldest_seconds > 0.1
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.service_name }}: jobs wait {{ $value | humanizeDuration }} for a worker"
          description: >-
            Jobs keep waiting over 100 ms in the queue of {{ $labels.loopwatch_pool }} on
            {{ $labels.instance }}.

      - alert: LoopwatchDroppingEvents
        expr: rate(loopwatch_agent_dropped_total[5m]) > 0
        for: 10m
        labels:
          severity: info
        annotations:
          summary: "{{ $labels.service_name }}: loopwatch keeps dropping events"
          description: >-
            An exporter on {{ $labels.instance }} can't deliver. The status command tells which.
