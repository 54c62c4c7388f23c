{{- define "fieldwork.name" -}}
{{- ternary .Release.Name (printf "%s-fieldwork" .Release.Name) (contains "fieldwork" .Release.Name) -}}
{{- end -}}

{{- define "fieldwork.selector" -}}
app.kubernetes.io/name: fieldwork
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "fieldwork.labels" -}}
{{ include "fieldwork.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{- define "fieldwork.metadata" -}}
name: {{ include "fieldwork.name" . | quote }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "fieldwork.labels" . | nindent 2 }}
{{- end -}}
