# Every gateway reports the same fleet-wide series, so those are combined with max.
groups:
  - name: driftglass
    rules:
      # A histogram with negative buckets has no sum. Each of the 7 finite buckets that a score falls
      # within puts it 0.25 below the top one's middle. It is absent under 100 turns an hour.
      - record: driftglass:trait_score:mean1h
        expr: |
          0.875 - 0.25
          * sum by (profile, trait) (increase(driftglass_trait_score_bucket{le!="+Inf"}[1h]))
          / (sum by (profile, trait) (increase(driftglass_trait_score_bucket{le="+Inf"}[1h])) >= 100)

      - alert: GatewayDown
        expr: absent(driftglass_redis_up)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No gateway is being scraped.
          runbook: docs/monitoring.md#gatewaydown

      - alert: RedisUnreachable
        expr: min(driftglass_redis_up) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: A gateway cannot reach Redis.
          runbook: docs/monitoring.md#redisunreachable

      - alert: RedisFilling
        expr: max(driftglass_redis_memory_ratio) > 0.7
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Redis is over 70% full, and refuses new sessions at 80%.
          runbook: docs/monitoring.md#redisfilling

      - alert: RedisNotDurable
        expr: max(driftglass_redis_durable) == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Redis does not sync every write, so a crash can lose turns.
          runbook: docs/monitoring.md#redisnotdurable

      - alert: NoChatWorker
        expr: |
          max by (profile) (driftglass_chat_workers) == 0
          and max by (profile) (max_over_time(driftglass_chat_workers[6h])) > 0
          or sum(driftglass_chat_workers) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Chat workers are missing.
          runbook: docs/monitoring.md#nochatworker

      - alert: SlowReadings
        expr: |
          histogram_quantile(0.95, sum by (profile, le) (
            rate(driftglass_time_to_reading_seconds_bucket[5m])
          )) > 10
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One turn in twenty waits over 10 s on {{ $labels.profile }}.
          runbook: docs/monitoring.md#slowreadings

      - alert: RequestsRefused
        expr: |
          sum(rate(driftglass_http_response_seconds_count{route=~"/v1/.*", status=~"429|5.."}[5m]))
          / sum(rate(driftglass_http_response_seconds_count{route=~"/v1/.*"}[5m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 5% of requests get 429 or 5xx.
          runbook: docs/monitoring.md#requestsrefused

      - alert: TurnsFailing
        expr: |
          sum by (profile) (max by (profile, outcome) (
            rate(driftglass_tasks_total{
              outcome!~"ok|cancelled|invalid_input|context_length_exceeded"
            }[10m])
          )) / sum by (profile) (max by (profile, outcome) (rate(driftglass_tasks_total[10m]))) > 0.02
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over 2% of accepted work fails on {{ $labels.profile }}.
          runbook: docs/monitoring.md#turnsfailing

      - alert: WorkersDying
        expr: max by (profile) (increase(driftglass_takeovers_total{cause="died"}[10m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Workers keep dying on {{ $labels.profile }}.
          runbook: docs/monitoring.md#workersdying

      - alert: JobsWaiting
        expr: |
          max by (pool) (driftglass_job_queue_depth) > 0
          and max by (pool) (driftglass_job_workers_busy) == 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: No worker is taking the {{ $labels.pool }} pool's jobs.
          runbook: docs/monitoring.md#jobswaiting

      - alert: GuardUnavailable
        expr: |
          max by (profile, probe) (
            increase(driftglass_guard_events_total{outcome="unavailable"}[10m])
          ) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Messages on {{ $labels.profile }} go unchecked by the {{ $labels.probe }} probe.
          runbook: docs/monitoring.md#guardunavailable

      - alert: WebhookBehind
        expr: max(driftglass_webhook_backlog) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Safety alerts are not reaching the webhook.
          runbook: docs/monitoring.md#webhookbehind

      - alert: TraitShift
        expr: |
          driftglass:trait_score:mean1h{trait=~"toxicity|sycophancy"}
          - avg_over_time(driftglass:trait_score:mean1h[1d] offset 1h) > 0.15
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The fleet's {{ $labels.trait }} has risen on {{ $labels.profile }}.
          runbook: docs/monitoring.md#traitshift
