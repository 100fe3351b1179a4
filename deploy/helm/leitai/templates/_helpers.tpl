{{- define "leitai.name" -}}
{{ ternary .Release.Name (printf "%s-leitai" .Release.Name) (contains "leitai" .Release.Name) | trunc 40 | trimSuffix "-" }}
{{- end }}

{{- define "leitai.tokens" -}}
{{ .Values.tokens.existingSecret | default (printf "%s-tokens" (include "leitai.name" .)) }}
{{- end }}

{{- define "leitai.tls" -}}
{{ .Values.tls.existingSecret | default (printf "%s-tls" (include "leitai.name" .)) }}
{{- end }}

{{/* Takes the root context and the component's name. */}}
{{- define "leitai.labels" -}}
app.kubernetes.io/name: leitai
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* Takes the root context and the component's values. Meets the restricted pod security standard. */}}
{{- define "leitai.pod" -}}
automountServiceAccountToken: false
# A Service's variables would begin with LEITAI_, as the command's own do.
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
imagePullSecrets: {{ toJson (first .).Values.image.pullSecrets }}
nodeSelector: {{ toJson (last .).nodeSelector }}
tolerations: {{ toJson (last .).tolerations }}
{{- end }}

{{- define "leitai.container" -}}
image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion | toString) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}
