apiVersion: v1
kind: Service
metadata:
  {{- include "fieldwork.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "fieldwork.selector" . | nindent 4 }}
  ports:
    - name: http
      port: 80
      targetPort: http
