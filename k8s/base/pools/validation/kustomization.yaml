apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../worker]
nameSuffix: -validation
labels:
  - {pairs: {pool: validation}, includeSelectors: true}
