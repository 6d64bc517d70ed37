global:
  scrape_interval: 15s
  evaluation_interval: 30s

rule_files: [rules.yml]

scrape_configs:
  - job_name: driftglass
    dns_sd_configs:  # So that every replica of a scaled service is found.
      - names: [gateway, chat, extraction, validation, probes]
        type: A
        port: 9100
