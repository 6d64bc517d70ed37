apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      containers:
        - name: driftglass
          resources:
            requests: {cpu: "3", memory: 16Gi}
            limits: {memory: 24Gi, nvidia.com/gpu: 1}
