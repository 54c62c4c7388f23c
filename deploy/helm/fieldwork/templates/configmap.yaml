apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "fieldwork.metadata" . | nindent 2 }}
data:
  fieldwork.yaml: |
    {{- include "fieldwork.config" . | nindent 4 }}
