apiVersion: v1
kind: Service
metadata:
  name: metrics
  labels: {app.kubernetes.io/name: driftglass}
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: driftglass}
  ports:
    - {name: metrics, port: 9100, targetPort: metrics}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: driftglass
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: driftglass}
  endpoints:
    - {port: metrics, interval: 15s}
