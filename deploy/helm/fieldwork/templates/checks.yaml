{{- /* Renders nothing. The checks on impersonation are in rbac.yaml. */ -}}
{{- if not .Values.image.repository -}}
  {{- fail "image.repository: name the image that you built from the Dockerfile" -}}
{{- end -}}
{{- if not .Values.publicUrl -}}
  {{- fail "publicUrl: give the address that browsers use, such as https://fieldwork.example.com" -}}
{{- end -}}
{{- if not .Values.signIn.issuer -}}
  {{- fail "signIn.issuer: give the URL of your OpenID Connect issuer" -}}
{{- end -}}
{{- if and (gt (int .Values.replicas) 1) (not .Values.database.url) -}}
  {{- fail "replicas: more than one needs PostgreSQL. Set database.url" -}}
{{- end -}}
{{- if and .Values.database.url (not .Values.secretKey) -}}
  {{- fail "secretKey: with a database, name the Secret that holds the key that replicas share" -}}
{{- end -}}
{{- if and .Values.webhook.secret (not .Values.webhook.url) -}}
  {{- fail "webhook.secret: needs webhook.url" -}}
{{- end -}}
