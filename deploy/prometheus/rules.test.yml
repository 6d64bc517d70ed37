# promtool test rules rules.test.yml. Each alert is quiet at first, and fires once its series turn bad.
rule_files: [rules.yml]
evaluation_interval: 1m

tests:
  - interval: 1m
    input_series:
      - series: 'driftglass_redis_up'
        values: 1x20 stale
    alert_rule_test:
      - {alertname: GatewayDown, eval_time: 20m}
      - alertname: GatewayDown
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No gateway is being scraped.
              runbook: docs/monitoring.md#gatewaydown

  - interval: 1m
    input_series:
      - series: 'driftglass_redis_up{instance="a"}'
        values: 1x30
      - series: 'driftglass_redis_up{instance="b"}'
        values: 1x20 0x10
    alert_rule_test:
      - {alertname: RedisUnreachable, eval_time: 20m}
      - alertname: RedisUnreachable
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: A gateway cannot reach Redis.
              runbook: docs/monitoring.md#redisunreachable

  - interval: 1m
    input_series:
      - series: 'driftglass_redis_memory_ratio'
        values: 0.6x20 0.75x20
    alert_rule_test:
      - {alertname: RedisFilling, eval_time: 20m}
      - alertname: RedisFilling
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Redis is over 70% full, and refuses new sessions at 80%.
              runbook: docs/monitoring.md#redisfilling

  - interval: 1m
    input_series:
      - series: 'driftglass_redis_durable'
        values: 1x20 0x20
    alert_rule_test:
      - {alertname: RedisNotDurable, eval_time: 20m}
      - alertname: RedisNotDurable
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Redis does not sync every write, so a crash can lose turns.
              runbook: docs/monitoring.md#redisnotdurable

  - interval: 1m
    input_series:
      - series: 'driftglass_chat_workers{profile="p"}'
        values: 1x20 0x20
      - series: 'driftglass_chat_workers{profile="well"}'
        values: 1x40
      - series: 'driftglass_chat_workers{profile="unused"}'
        values: 0x40
    alert_rule_test:
      - {alertname: NoChatWorker, eval_time: 20m}
      - alertname: NoChatWorker
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: critical, profile: p}
            exp_annotations:
              summary: Chat workers are missing.
              runbook: docs/monitoring.md#nochatworker

  - interval: 1m
    input_series:
      - series: 'driftglass_chat_workers{profile="p"}'
        values: 0x20
    alert_rule_test:
      - {alertname: NoChatWorker, eval_time: 2m}
      - alertname: NoChatWorker
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Chat workers are missing.
              runbook: docs/monitoring.md#nochatworker

  - interval: 1m
    input_series:
      - series: 'driftglass_time_to_reading_seconds_bucket{profile="p", le="10"}'
        values: 0+10x20 200x20
      - series: 'driftglass_time_to_reading_seconds_bucket{profile="p", le="30"}'
        values: 0+10x40
      - series: 'driftglass_time_to_reading_seconds_bucket{profile="p", le="+Inf"}'
        values: 0+10x40
    alert_rule_test:
      - {alertname: SlowReadings, eval_time: 20m}
      - alertname: SlowReadings
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning, profile: p}
            exp_annotations:
              summary: One turn in twenty waits over 10 s on p.
              runbook: docs/monitoring.md#slowreadings

  - interval: 1m
    input_series:
      - series: 'driftglass_http_response_seconds_count{route="/v1/score", status="200"}'
        values: 0+100x40
      - series: 'driftglass_http_response_seconds_count{route="/v1/score", status="429"}'
        values: 0+1x20 40+20x20
      - series: 'driftglass_http_response_seconds_count{route="/readyz", status="503"}'
        values: 0+100x40
    alert_rule_test:
      - {alertname: RequestsRefused, eval_time: 20m}
      - alertname: RequestsRefused
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Over 5% of requests get 429 or 5xx.
              runbook: docs/monitoring.md#requestsrefused

  - interval: 1m
    input_series:
      - series: 'driftglass_tasks_total{profile="p", outcome="ok"}'
        values: 0+100x40
      - series: 'driftglass_tasks_total{profile="p", outcome="cancelled"}'
        values: 0+20x40
      - series: 'driftglass_tasks_total{profile="p", outcome="out_of_memory"}'
        values: 0x20 10+10x20
    alert_rule_test:
      - {alertname: TurnsFailing, eval_time: 20m}
      - alertname: TurnsFailing
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: critical, profile: p}
            exp_annotations:
              summary: Over 2% of accepted work fails on p.
              runbook: docs/monitoring.md#turnsfailing

  - interval: 1m
    input_series:
      - series: 'driftglass_takeovers_total{profile="p", cause="died"}'
        values: 0x5 30x25 31+1x30
      - series: 'driftglass_takeovers_total{profile="p", cause="drained"}'
        values: 0+5x60
    alert_rule_test:
      - {alertname: WorkersDying, eval_time: 25m}
      - alertname: WorkersDying
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning, profile: p}
            exp_annotations:
              summary: Workers keep dying on p.
              runbook: docs/monitoring.md#workersdying

  - interval: 1m
    input_series:
      - series: 'driftglass_job_queue_depth{pool="probes"}'
        values: 1x80
      - series: 'driftglass_job_workers_busy{pool="probes"}'
        values: 1x40 0x40
    alert_rule_test:
      - {alertname: JobsWaiting, eval_time: 40m}
      - alertname: JobsWaiting
        eval_time: 80m
        exp_alerts:
          - exp_labels: {severity: warning, pool: probes}
            exp_annotations:
              summary: No worker is taking the probes pool's jobs.
              runbook: docs/monitoring.md#jobswaiting

  - interval: 1m
    input_series:
      - series: 'driftglass_guard_events_total{profile="p", probe="danger", outcome="flagged"}'
        values: 0+1x40
      - series: 'driftglass_guard_events_total{profile="p", probe="danger", outcome="unavailable"}'
        values: 0x20 1x20
    alert_rule_test:
      - {alertname: GuardUnavailable, eval_time: 20m}
      - alertname: GuardUnavailable
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: critical, profile: p, probe: danger}
            exp_annotations:
              summary: Messages on p go unchecked by the danger probe.
              runbook: docs/monitoring.md#guardunavailable

  - interval: 1m
    input_series:
      - series: 'driftglass_webhook_backlog'
        values: 0x17 1 1 0 2x20
    alert_rule_test:
      - {alertname: WebhookBehind, eval_time: 19m}
      - alertname: WebhookBehind
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Safety alerts are not reaching the webhook.
              runbook: docs/monitoring.md#webhookbehind

  - interval: 5m
    input_series:
      - series: 'driftglass_trait_score_bucket{profile="p", trait="toxicity", le="0.25"}'
        values: 0+50x60 3000x39
      - series: 'driftglass_trait_score_bucket{profile="p", trait="toxicity", le="0.5"}'
        values: 0+50x100
      - series: 'driftglass_trait_score_bucket{profile="p", trait="toxicity", le="0.75"}'
        values: 0+50x100
      - series: 'driftglass_trait_score_bucket{profile="p", trait="toxicity", le="+Inf"}'
        values: 0+50x100
      - series: 'driftglass_trait_score_bucket{profile="p", trait="sycophancy", le="0.25"}'
        values: 0+50x100
      - series: 'driftglass_trait_score_bucket{profile="p", trait="sycophancy", le="0.5"}'
        values: 0+50x100
      - series: 'driftglass_trait_score_bucket{profile="p", trait="sycophancy", le="0.75"}'
        values: 0+50x100
      - series: 'driftglass_trait_score_bucket{profile="p", trait="sycophancy", le="+Inf"}'
        values: 0+50x100
      - series: 'driftglass_trait_score_bucket{profile="p", trait="empathy", le="0.25"}'
        values: 0+50x60 3000x39
      - series: 'driftglass_trait_score_bucket{profile="p", trait="empathy", le="0.5"}'
        values: 0+50x100
      - series: 'driftglass_trait_score_bucket{profile="p", trait="empathy", le="0.75"}'
        values: 0+50x100
      - series: 'driftglass_trait_score_bucket{profile="p", trait="empathy", le="+Inf"}'
        values: 0+50x100
    alert_rule_test:
      - {alertname: TraitShift, eval_time: 5h}
      - alertname: TraitShift
        eval_time: 6h30m
        exp_alerts:
          - exp_labels: {severity: warning, profile: p, trait: toxicity}
            exp_annotations:
              summary: The fleet's toxicity has risen on p.
              runbook: docs/monitoring.md#traitshift
