# Each query adds the work in progress to the queue, or a busy worker would be scaled away.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: chat
spec:
  scaleTargetRef: {name: worker-chat}
  minReplicaCount: 2
  maxReplicaCount: 16
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleDown: {stabilizationWindowSeconds: 900}  # A new worker takes minutes to load.
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus-operated.monitoring:9090
        query: sum(max by (profile) (driftglass_chat_queue_depth{namespace="driftglass"} + driftglass_chat_tasks_running))
        threshold: "48"
        ignoreNullValues: "false"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: extraction
spec:
  scaleTargetRef: {name: worker-extraction}
  minReplicaCount: 0
  maxReplicaCount: 4
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus-operated.monitoring:9090
        query: max(driftglass_job_queue_depth{namespace="driftglass",pool="extraction"} + driftglass_job_workers_busy)
        threshold: "1"
        ignoreNullValues: "false"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: validation
spec:
  scaleTargetRef: {name: worker-validation}
  minReplicaCount: 0
  maxReplicaCount: 4
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus-operated.monitoring:9090
        query: max(driftglass_job_queue_depth{namespace="driftglass",pool="validation"} + driftglass_job_workers_busy)
        threshold: "1"
        ignoreNullValues: "false"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: probes
spec:
  scaleTargetRef: {name: worker-probes}
  minReplicaCount: 0
  maxReplicaCount: 4
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus-operated.monitoring:9090
        query: max(driftglass_job_queue_depth{namespace="driftglass",pool="probes"} + driftglass_job_workers_busy)
        threshold: "1"
        ignoreNullValues: "false"
