# Keys, bundles, artifacts and checkpoints, unless DRIFTGLASS_STORAGE_URL names a bucket.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: storage
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 50Gi}
---
# The model cache, so that a new worker downloads nothing. llama-8b takes 16 GB of it, and its
# dictionary 69 GB.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: models
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 120Gi}
