{{- $worker := .Values.worker }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "leitai.name" . }}-worker
  labels: {{- include "leitai.labels" (list . "worker") | nindent 4 }}
spec:
  {{- if not $worker.autoscaling.enabled }}
  replicas: {{ $worker.replicas }}
  {{- end }}
  selector:
    matchLabels: {{- include "leitai.labels" (list . "worker") | nindent 6 }}
  template:
    metadata:
      labels: {{- include "leitai.labels" (list . "worker") | nindent 8 }}
    spec:
      {{- include "leitai.pod" (list . $worker) | nindent 6 }}
      terminationGracePeriodSeconds: {{ add $worker.drainSeconds 10 }}
      containers:
        - name: worker
          {{- include "leitai.container" . | nindent 10 }}
          args:
            - worker
            - --coordinator={{ include "leitai.name" . }}:7464
            - --tls-ca=/secrets/ca.crt
            - --token-file=/secrets/worker.token
            - --cache=/cache
            - --cache-size={{ $worker.cacheGiB }}GB
            - --drain={{ $worker.drainSeconds }}s
            - --log-format=json
            {{- if $worker.allowPrograms }}
            - --allow-programs
            {{- end }}
            {{- range $worker.labels }}
            - {{ printf "--label=%v" . | quote }}
            {{- end }}
            {{- range $worker.extraArgs }}
            - {{ quote . }}
            {{- end }}
          # Equal, so that an engine's clock means the same on a busy node.
          resources:
            requests: &resources
              cpu: {{ quote $worker.cpus }}
              memory: {{ $worker.memory }}
            limits: *resources
          volumeMounts:
            - {name: cache, mountPath: /cache}
            - {name: tmp, mountPath: /tmp}
            - {name: secrets, mountPath: /secrets, readOnly: true}
      volumes:
        - {name: cache, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
        # Neither the admin token nor the coordinator's key.
        - name: secrets
          projected:
            defaultMode: 0440
            sources:
              - secret:
                  name: {{ include "leitai.tokens" . }}
                  items: [{key: worker.token, path: worker.token}]
              - secret:
                  name: {{ include "leitai.tls" . }}
                  items: [{key: ca.crt, path: ca.crt}]
{{- if $worker.autoscaling.enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: {{ include "leitai.name" . }}-worker
  labels: {{- include "leitai.labels" (list . "worker") | nindent 4 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ include "leitai.name" . }}-worker}
  minReplicas: {{ $worker.autoscaling.minReplicas }}
  maxReplicas: {{ $worker.autoscaling.maxReplicas }}
  metrics:
    - type: External
      external:
        metric: {name: leitai_wanted_slots}
        target: {type: AverageValue, averageValue: {{ quote $worker.cpus }}}
{{- end }}
