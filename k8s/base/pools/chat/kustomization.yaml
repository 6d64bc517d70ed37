apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../worker]
nameSuffix: -chat
labels:
  - {pairs: {pool: chat}, includeSelectors: true}
