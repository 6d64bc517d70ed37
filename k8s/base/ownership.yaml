# By default Kubernetes does not apply fsGroup to ReadWriteMany CSI volumes, so a new one belongs to
# root. This gives both to Driftglass's user. It is the only pod here that runs as root.
apiVersion: batch/v1
kind: Job
metadata:
  name: own-volumes
spec:
  backoffLimit: 2
  ttlSecondsAfterFinished: 600
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsUser: 0
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: chown
          image: busybox:1.37
          command: [chown, "10001:10001", /storage, /models]
          resources:
            requests: {cpu: 10m, memory: 16Mi}
            limits: {memory: 32Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL], add: [CHOWN]}
          volumeMounts:
            - {name: storage, mountPath: /storage}
            - {name: models, mountPath: /models}
      volumes:
        - {name: storage, persistentVolumeClaim: {claimName: storage}}
        - {name: models, persistentVolumeClaim: {claimName: models}}
