#!/bin/sh
# Sets the demo's teams up, and writes to the folder $1 what a Pod of the server's account would find.
set -eu
account=$1
cd "$(dirname "$0")"

kubectl apply --server-side --force-conflicts --field-manager team-demo -f access.yaml
existing=$(kubectl get -f checkout.yaml --ignore-not-found -o name)
if [ -z "$existing" ]; then
  kubectl apply --server-side --field-manager fieldwork:payments -f checkout.yaml
fi

kubectl create token fieldwork --namespace fieldwork --duration 8760h >"$account/token.new"
mv "$account/token.new" "$account/token"
authority='{{index (index .clusters 0).cluster "certificate-authority-data" | base64decode}}'
kubectl config view --raw --minify -o go-template="$authority" >"$account/ca.crt"
echo fieldwork >"$account/namespace"
chmod a+r "$account"/*
