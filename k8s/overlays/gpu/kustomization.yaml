apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: driftglass
resources: [../../base]

configMapGenerator:
  - name: settings
    behavior: merge
    literals:
      - DRIFTGLASS_PROFILES_FILE=/etc/driftglass/profiles.toml
      - DRIFTGLASS_STEP_TIMEOUT_SECONDS=30
      - OMP_NUM_THREADS=3  # As requested, for the guard. torch would take all the node's cores.
  - name: profiles
    files: [profiles.toml]

patches:
  - path: profiles.yaml
    target: {kind: Deployment}
  - path: worker.yaml
    target: {kind: Deployment, labelSelector: app.kubernetes.io/component=worker}
