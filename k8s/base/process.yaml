# What the gateway and every worker have in common.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    metadata:
      labels:
        app.kubernetes.io/name: driftglass
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40  # The gateway's 5 s pause and a 20 s drain, with time to spare.
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: driftglass
          envFrom:
            - configMapRef: {name: settings}
            - secretRef: {name: driftglass}
          ports:
            - {name: metrics, containerPort: 9100}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: storage, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: storage, persistentVolumeClaim: {claimName: storage}}
        - {name: tmp, emptyDir: {}}
