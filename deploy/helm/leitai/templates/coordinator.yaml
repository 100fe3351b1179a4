apiVersion: v1
kind: Service
metadata:
  name: {{ include "leitai.name" . }}
  labels: {{- include "leitai.labels" (list . "coordinator") | nindent 4 }}
spec:
  type: {{ .Values.coordinator.serviceType }}
  selector: {{- include "leitai.labels" (list . "coordinator") | nindent 4 }}
  ports:
    - {name: grpc, port: 7464, targetPort: grpc}
    - {name: https, port: 7465, targetPort: https}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ include "leitai.name" . }}-coordinator
  labels: {{- include "leitai.labels" (list . "coordinator") | nindent 4 }}
spec:
  # A data folder has one coordinator.
  replicas: 1
  serviceName: {{ include "leitai.name" . }}
  selector:
    matchLabels: {{- include "leitai.labels" (list . "coordinator") | nindent 6 }}
  template:
    metadata:
      labels: {{- include "leitai.labels" (list . "coordinator") | nindent 8 }}
    spec:
      {{- include "leitai.pod" (list . .Values.coordinator) | nindent 6 }}
      containers:
        - name: coordinator
          {{- include "leitai.container" . | nindent 10 }}
          args:
            - coordinator
            - --data=/data
            - --listen=0.0.0.0:7464
            - --http=0.0.0.0:7465
            - --tls-cert=/secrets/tls/tls.crt
            - --tls-key=/secrets/tls/tls.key
            - --token-dir=/secrets/tokens
            - --log-format=json
            {{- range .Values.coordinator.extraArgs }}
            - {{ quote . }}
            {{- end }}
          ports:
            - {name: grpc, containerPort: 7464}
            - {name: https, containerPort: 7465}
          # Not /healthz: a coordinator on a full disk must stay within reach. A migration may take long.
          startupProbe:
            httpGet: {path: /livez, port: https, scheme: HTTPS}
            periodSeconds: 2
            failureThreshold: 900
          readinessProbe:
            httpGet: {path: /livez, port: https, scheme: HTTPS}
            timeoutSeconds: 10
          livenessProbe:
            httpGet: {path: /livez, port: https, scheme: HTTPS}
            timeoutSeconds: 10
            failureThreshold: 12
          resources: {{ toJson .Values.coordinator.resources }}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
            - {name: tls, mountPath: /secrets/tls, readOnly: true}
            - {name: tokens, mountPath: /secrets/tokens, readOnly: true}
      volumes:
        - {name: tmp, emptyDir: {}}
        - name: tls
          secret: {secretName: {{ include "leitai.tls" . }}, defaultMode: 0440}
        - name: tokens
          secret: {secretName: {{ include "leitai.tokens" . }}, defaultMode: 0440}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.coordinator.storageClassName }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests:
            storage: {{ .Values.coordinator.storage }}
