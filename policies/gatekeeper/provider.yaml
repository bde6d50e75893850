apiVersion: externaldata.gatekeeper.sh/v1beta1
kind: Provider
metadata:
  name: emqx-policy
spec:
  url: https://emqx-policy.emqx-policy.svc/provider
  # Below the 3 s of Gatekeeper's own webhook, which admits the request when it times out.
  timeout: 2
  # Replace with `ca.crt` of the Secret emqx-policy-tls, in base64.
  caBundle: CA_BUNDLE
