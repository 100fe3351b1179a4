image:
  # Build it from deploy/Dockerfile, and push it where the cluster can pull it.
  repository: leitai
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

tokens:
  # A Secret with admin.token, reader.token and worker.token. If empty, the chart makes one, and
  # keeps it across upgrades.
  existingSecret: ""

tls:
  # A Secret with tls.crt, tls.key and ca.crt, valid for the coordinator's Service. If empty, the
  # chart makes one for that name, localhost and extraHosts, and keeps it across upgrades.
  existingSecret: ""
  extraHosts: []

coordinator:
  storage: 20Gi
  # A block device, and not a network file system: see docs/operations.md.
  storageClassName: ""
  serviceType: ClusterIP
  resources:
    requests: {cpu: "1", memory: 1Gi}
    limits: {memory: 2Gi}
  extraArgs: []
  nodeSelector: {}
  tolerations: []

worker:
  replicas: 2
  # Whole cores for each worker, and so its slots.
  cpus: 2
  memory: 2Gi
  cacheGiB: 10
  # Whoever holds the admin token can then run any code in the workers' pods.
  allowPrograms: false
  labels: []
  # After SIGTERM, how long games in play may go on.
  drainSeconds: 20
  extraArgs: []
  nodeSelector: {}
  tolerations: []
  autoscaling:
    # Needs an adapter that serves the coordinator's leitai_wanted_slots as an external metric.
    enabled: false
    minReplicas: 1
    maxReplicas: 100
