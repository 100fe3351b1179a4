{{- if not .Values.tokens.existingSecret }}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace (include "leitai.tokens" .)).data | default dict }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "leitai.tokens" . }}
  labels: {{- include "leitai.labels" (list . "coordinator") | nindent 4 }}
data:
  {{- range list "admin.token" "reader.token" "worker.token" }}
  {{ . }}: {{ get $kept . | default (randAlphaNum 48 | b64enc) }}
  {{- end }}
{{- end }}
---
{{- if not .Values.tls.existingSecret }}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace (include "leitai.tls" .)).data }}
apiVersion: v1
kind: Secret
type: kubernetes.io/tls
metadata:
  name: {{ include "leitai.tls" . }}
  labels: {{- include "leitai.labels" (list . "coordinator") | nindent 4 }}
{{- if $kept }}
data: {{ toJson $kept }}
{{- else }}
{{- $name := include "leitai.name" . }}
{{- $hosts := concat (list $name (printf "%s.%s.svc" $name .Release.Namespace) "localhost") .Values.tls.extraHosts }}
{{- $authority := genCA (printf "%s-ca" $name) 3650 }}
{{- $certificate := genSignedCert $name (list "127.0.0.1") $hosts 3650 $authority }}
data:
  ca.crt: {{ $authority.Cert | b64enc }}
  tls.crt: {{ $certificate.Cert | b64enc }}
  tls.key: {{ $certificate.Key | b64enc }}
{{- end }}
{{- end }}
