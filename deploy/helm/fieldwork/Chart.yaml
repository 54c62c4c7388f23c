apiVersion: v2
name: fieldwork
description: A web dashboard for Kubernetes server-side apply, shared by teams
type: application
version: 0.1.0
appVersion: 0.1.0
# For the preStop sleep.
kubeVersion: '>=1.30.0-0'
