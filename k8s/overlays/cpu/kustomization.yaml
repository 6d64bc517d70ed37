apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: driftglass
resources: [../../base]

images:
  - {name: driftglass-worker, newTag: 0.1.0-cpu}

configMapGenerator:
  - name: settings
    behavior: merge
    literals:
      - DRIFTGLASS_PROFILE=smol-360m
      - OMP_NUM_THREADS=2  # As requested. torch would take one for each of the node's cores.

patches:
  - target: {kind: ScaledObject, name: chat}
    patch: |
      - {op: replace, path: /spec/triggers/0/metadata/threshold, value: "16"}
