apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../worker]
nameSuffix: -probes
labels:
  - {pairs: {pool: probes}, includeSelectors: true}
