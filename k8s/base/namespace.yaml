apiVersion: v1
kind: Namespace
metadata:
  name: driftglass
  labels:
    pod-security.kubernetes.io/enforce: restricted
