apiVersion: v1
kind: Namespace
metadata:
  name: driftglass
  labels:
    # Every pod meets `restricted` but the job in ownership.yaml.
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/audit: restricted
