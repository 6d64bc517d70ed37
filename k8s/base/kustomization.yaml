apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: driftglass

resources:
  - namespace.yaml
  - redis.yaml
  - volumes.yaml
  - ownership.yaml
  - gateway.yaml
  - pools/chat
  - pools/extraction
  - pools/validation
  - pools/probes
  - budgets.yaml
  - network.yaml
  - monitoring.yaml
  - scaling.yaml

patches:
  - path: process.yaml
    target: {kind: Deployment}

configMapGenerator:
  - name: redis
    files: [redis.conf]
  - name: settings
    literals:
      - DRIFTGLASS_PROFILE=llama-8b
