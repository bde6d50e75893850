replicaCount: 3
image: {repository: emqx/emqx, tag: 5.8.9}
emqxConfig:
  EMQX_CLUSTER__DISCOVERY_STRATEGY: dns
