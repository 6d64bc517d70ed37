apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      containers:
        - name: driftglass
          volumeMounts:
            - {name: profiles, mountPath: /etc/driftglass}
      volumes:
        - {name: profiles, configMap: {name: profiles}}
