apiVersion: 1
providers:
  - {name: Driftglass, type: file, options: {path: /etc/grafana/provisioning/dashboards}}
