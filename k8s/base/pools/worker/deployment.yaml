# Any pool's worker. KEDA sets the replicas.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
  labels: {app.kubernetes.io/component: worker}
spec:
  progressDeadlineSeconds: 10800
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app.kubernetes.io/component: worker}
  template:
    metadata:
      labels: {app.kubernetes.io/component: worker}
    spec:
      containers:
        - name: driftglass
          image: driftglass-worker:0.1.0
          args: [worker, --pool=$(POOL)]
          env:
            - name: POOL
              valueFrom:
                fieldRef: {fieldPath: "metadata.labels['pool']"}
          # The port opens once the model is loaded. A first start also downloads it, and may wait
          # for a bundle to be built, so it gets three hours. A worker that hangs ends itself.
          startupProbe:
            tcpSocket: {port: metrics}
            failureThreshold: 1080
          readinessProbe:
            tcpSocket: {port: metrics}
          livenessProbe:
            httpGet: {path: /metrics, port: metrics}
            periodSeconds: 30
            timeoutSeconds: 20
            failureThreshold: 6
          resources:
            requests: {cpu: "2", memory: 6Gi}
            limits: {memory: 12Gi}
          volumeMounts:
            - {name: models, mountPath: /models}
      volumes:
        - {name: models, persistentVolumeClaim: {claimName: models}}
