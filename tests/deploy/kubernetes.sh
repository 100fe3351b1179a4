#!/usr/bin/env bash
# A real API server accepts the chart under restricted pod security. No pod runs here, so the pods'
# own arguments and secrets are then tried as plain processes.
# shellcheck source=tests/deploy/common.sh
source tests/deploy/common.sh
chart=$PWD/deploy/helm/leitai
cd "$scratch"
export HOME=$scratch KUBECONFIG=$scratch/kubeconfig

etcd --data-dir etcd --listen-client-urls http://127.0.0.1:2379 --advertise-client-urls http://127.0.0.1:2379 \
  --listen-peer-urls http://127.0.0.1:2380 >etcd.log 2>&1 &
token=$(openssl rand -hex 16)
echo "$token,admin,admin,system:masters" >tokens.csv
openssl genrsa -out accounts.key 2048 2>/dev/null
kube-apiserver --etcd-servers http://127.0.0.1:2379 --bind-address 127.0.0.1 --advertise-address 127.0.0.1 \
  --cert-dir certificates --token-auth-file tokens.csv --endpoint-reconciler-type none \
  --service-cluster-ip-range 10.0.0.0/24 --service-account-issuer test \
  --service-account-key-file accounts.key --service-account-signing-key-file accounts.key >apiserver.log 2>&1 &
await test -s certificates/apiserver.crt || fail "$(tail apiserver.log)"
{
  kubectl config set-cluster test --server https://127.0.0.1:6443 --certificate-authority certificates/apiserver.crt
  kubectl config set-credentials admin --token "$token"
  kubectl config set-context test --cluster test --user admin --namespace games
  kubectl config use-context test
} >/dev/null
pause=0.5 patience=120 await kubectl get --raw /readyz || fail "$(tail apiserver.log)"
{
  kubectl create namespace games
  kubectl label namespace games pod-security.kubernetes.io/{enforce,warn}=restricted
  kubectl create serviceaccount default
} >/dev/null

helm lint --strict --quiet "$chart"
helm install leitai "$chart" >/dev/null
secrets=$(kubectl get secret leitai-tokens leitai-tls -o 'jsonpath={..data}')
helm upgrade leitai "$chart" --set 'worker.autoscaling.enabled=true,worker.allowPrograms=true,worker.labels={big}' >/dev/null
[[ $(kubectl get secret leitai-tokens leitai-tls -o 'jsonpath={..data}') == "$secrets" ]] || fail "an upgrade changed the secrets"
helm template other "$chart" --set 'tokens.existingSecret=a,tls.existingSecret=b,coordinator.storageClassName=c' |
  kubectl apply --dry-run=server --validate=strict --warnings-as-errors -f - >/dev/null

# Pod security is enforced on pods, which no controller makes here.
pod_of() {
  kubectl get "$1" -o json | jq '{apiVersion: "v1", kind: "Pod", metadata: {name: "trial"}, spec: .spec.template.spec}
    | .spec.volumes += [{name: "data", persistentVolumeClaim: {claimName: "data"}}]'
}
for workload in statefulset/leitai-coordinator deployment/leitai-worker; do
  pod_of $workload | kubectl create --dry-run=server -f - >/dev/null
done
if pod_of deployment/leitai-worker | jq 'del(.spec.securityContext)' | kubectl create --dry-run=server -f - 2>/dev/null; then
  fail "pod security is not enforced, so this shows nothing"
fi

mkdir -p secrets/{tls,tokens}
for kind in tls tokens; do
  kubectl get secret "leitai-$kind" -o json | jq -r '.data | to_entries[] | "\(.key) \(.value)"' |
    while read -r name value; do base64 -d <<<"$value" | tee "secrets/$name" >"secrets/$kind/$name"; done
done
echo "127.0.0.1 leitai localhost" >hosts
mount --bind hosts /etc/hosts
for workload in statefulset/leitai-coordinator deployment/leitai-worker; do
  mapfile -t arguments < <(pod_of $workload | jq -r '.spec.containers[0].args[] | sub("=/"; "=./")')
  leitai "${arguments[@]}" >"${workload#*/}.log" 2>&1 &
done
patience=30 await curl -sf --cacert secrets/ca.crt https://leitai:7465/healthz || fail "$(tail leitai-*.log)"
timeout 60 leitai match leitai-xiangqi random --depth 1 --games 10 --require big \
  --coordinator localhost:7464 --tls-ca secrets/ca.crt --token-file secrets/admin.token >/dev/null || fail "$(tail leitai-*.log)"
metrics=(curl -s --cacert secrets/ca.crt https://leitai:7465/metrics)
[[ $("${metrics[@]}") != *leitai_* ]] || fail "metrics need no token"
[[ $("${metrics[@]}" -H @<(echo "Authorization: Bearer $(cat secrets/reader.token)")) == *"leitai_games_total 10"* ]] ||
  fail "the reader's token gets no metrics"
echo "Kubernetes: the chart installs and upgrades, its pods are admitted, and their arguments play a match over TLS."
