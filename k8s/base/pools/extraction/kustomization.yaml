apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../worker]
nameSuffix: -extraction
labels:
  - {pairs: {pool: extraction}, includeSelectors: true}
