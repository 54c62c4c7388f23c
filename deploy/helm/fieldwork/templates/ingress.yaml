{{- if .Values.ingress.enabled }}
{{- $url := urlParse .Values.publicUrl }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "fieldwork.metadata" . | nindent 2 }}
  {{- with .Values.ingress.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ . | quote }}
  {{- end }}
  {{- if eq $url.scheme "https" }}
  tls:
    - hosts: [{{ $url.hostname | quote }}]
      {{- with .Values.ingress.tlsSecretName }}
      secretName: {{ . | quote }}
      {{- end }}
  {{- end }}
  rules:
    - host: {{ $url.hostname | quote }}
      http:
        paths:
          {{- /* An Ingress cannot deny a path, so all but /metrics and the probes are listed. */}}
          {{- $server := list "/" "/api" "/assets" "/auth" "/icon.svg" }}
          {{- $screens := list "/bundles" "/history" "/ownership" "/requests" "/templates" }}
          {{- /* Some controllers refuse a dot in the other types. */}}
          {{- $types := dict "/" "Exact" "/icon.svg" "ImplementationSpecific" }}
          {{- range concat $server $screens }}
          - path: {{ . }}
            pathType: {{ get $types . | default "Prefix" }}
            backend:
              service:
                name: {{ include "fieldwork.name" $ | quote }}
                port:
                  name: http
          {{- end }}
{{- end }}
