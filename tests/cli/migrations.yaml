# Each case is laid over the smallest resource of its API version that needs no other change, as a JSON merge patch.
# `becomes` is laid over that in turn, and gives the result. `lost` lists the fields that are not carried over, and
# `comments` what the file then holds as comments.

# v2alpha1 to v2beta1
- case: the config moves
  from: v2alpha1
  spec: {bootstrapConfig: "listeners.tcp.default.max_connections = 5\n"}
  becomes: {config: {data: "listeners.tcp.default.max_connections = 5\n"}}
- case: the limit of the webhook's base is written out
  from: v2alpha1
  spec: {bootstrapConfig: "{\nmqtt.max_inflight = 5\n}"}
  becomes: {config: {data: "listeners.tcp.default.max_connections = 1024000\n\nmqtt.max_inflight = 5\n"}}
- case: early operators need the bind as well
  from: v2alpha1
  flags: --operator-version 2.2.5
  spec: {bootstrapConfig: null}
  becomes: {config: {data: "listeners.tcp.default.bind = \"0.0.0.0:1883\"\nlisteners.tcp.default.max_connections = 1024000\n"}}
- case: an image without a tag keeps its pull policy
  from: v2alpha1
  spec: {image: "localhost:5000/emqx"}
  becomes: {imagePullPolicy: IfNotPresent}
- case: so does latest
  from: v2alpha1
  spec: {image: "emqx:latest"}
  becomes: {imagePullPolicy: IfNotPresent}
- case: three of each, and no security contexts
  from: v2alpha1
  spec: {coreTemplate: null, replicantTemplate: {spec: {}}}
  becomes:
    coreTemplate: {spec: {replicas: 3, podSecurityContext: {}, containerSecurityContext: {}}}
    replicantTemplate: {spec: {replicas: 3, podSecurityContext: {}, containerSecurityContext: {}}}
- case: one core under the releases that had that default
  from: v2alpha1
  flags: --operator-version 2.1.1
  spec: {coreTemplate: {spec: {replicas: null}}}
  becomes: {coreTemplate: {spec: {replicas: 1}}}
- case: a replicant template without a spec goes
  from: v2alpha1
  spec: {replicantTemplate: {metadata: {labels: {a: b}}}}
  becomes: {replicantTemplate: null}
- case: so does one without replicas, where that stalls
  from: v2alpha1
  flags: --operator-version 2.2.11
  spec: {replicantTemplate: {spec: {replicas: 0}}}
  becomes: {replicantTemplate: null}
- case: tolerations are respelt
  from: v2alpha1
  spec: {coreTemplate: {spec: {toleRations: [{operator: Exists}]}}}
  becomes: {coreTemplate: {spec: {toleRations: null, tolerations: [{operator: Exists}]}}}
- case: but not before the operator knows the spelling
  from: v2alpha1
  flags: --operator-version 2.2.2
  spec: {bootstrapConfig: "listeners.tcp.default.enable = false", coreTemplate: {spec: {toleRations: [{operator: Exists}]}}}
  becomes: {config: {data: "listeners.tcp.default.enable = false"}}
- case: a Service is no longer whole, and has the operator's name
  from: v2alpha1
  spec:
    dashboardServiceTemplate: {apiVersion: v1, kind: Service, status: {}, metadata: {name: broker-dashboard}, spec: {type: NodePort}}
    listenersServiceTemplate: {metadata: {name: mqtt, labels: {a: b}}}
  becomes:
    dashboardServiceTemplate: {apiVersion: null, kind: null, status: null, metadata: null}
    listenersServiceTemplate: {metadata: {name: null}}
  lost: [spec.listenersServiceTemplate.metadata.name]
  comments: ["# name: mqtt", "`broker-listeners`"]
  says: [dashboard-listeners-http-bind]
- case: a mount follows the volume of a template that loses its name
  from: v2alpha1
  spec: {coreTemplate: {metadata: {name: own}, spec: {extraContainers: [{name: a, image: a, volumeMounts: [{name: own-data, mountPath: /a}]}]}}}
  becomes: {coreTemplate: {metadata: null, spec: {extraContainers: [{name: a, image: a, volumeMounts: [{name: broker-core-data, mountPath: /a}]}]}}}
  lost: [spec.coreTemplate.metadata.name]
- case: the dashboard's port gets the name that probes look for
  from: v2alpha1
  spec: {coreTemplate: {spec: {ports: [{name: ui, containerPort: 18083}], startupProbe: {tcpSocket: {port: ui}}}}}
  becomes: {coreTemplate: {spec: {ports: [{name: dashboard, containerPort: 18083}], startupProbe: {tcpSocket: {port: dashboard}}}}}

# v2beta1 to v2
- case: both spellings of tolerations are joined
  from: v2beta1
  spec: {coreTemplate: {spec: {tolerations: [{key: a}], toleRations: [{key: a}, {key: b}]}}}
  becomes: {coreTemplate: {spec: {tolerations: [{key: a}, {key: b}], toleRations: null}}}
  says: ["Still as v2beta1"]
- case: two cores without a template
  from: v2beta1
  spec: {coreTemplate: null}
  becomes: {coreTemplate: {spec: {replicas: 2}}}
- case: one, if operator 2.3 made it
  from: v2beta1
  flags: --operator-version 2.3.0
  spec: {coreTemplate: null}
  becomes: {coreTemplate: {spec: {replicas: 1}}}
  says: [compare `replicas` with the running cluster, This cluster has one node]
- case: negative numbers
  from: v2beta1
  spec: {updateStrategy: {initialDelaySeconds: -1}, coreTemplate: {spec: {replicas: -1}}}
  becomes: {updateStrategy: {initialDelaySeconds: 0}}
  lost: [spec.coreTemplate.spec.replicas]
- case: no wait for takeover
  from: v2beta1
  spec: {updateStrategy: {evacuationStrategy: {connEvictRate: 5}}}
  becomes: {updateStrategy: {evacuationStrategy: {waitTakeover: 0}}}
  says: [waitHealthCheck]
- case: the image is left to the user
  from: v2beta1
  spec: {image: "emqx/emqx:5.8.9", config: null}
  says: ["error[broker-unsupported]", "to EMQX 5.9 or later"]
- case: the protocol moves to both templates
  from: v2beta1
  spec:
    config: {data: "cluster { proto_dist = inet6_tcp }\nmqtt.max_inflight = 5\n"}
    replicantTemplate: {spec: {env: [{name: A, value: b}]}}
  becomes:
    config: {data: "mqtt.max_inflight = 5\n"}
    coreTemplate: {spec: {env: [{name: EMQX_CLUSTER__PROTO_DIST, value: inet6_tcp}]}}
    replicantTemplate: {spec: {env: [{name: A, value: b}, {name: EMQX_CLUSTER__PROTO_DIST, value: inet6_tcp}]}}
- case: and stays in the config too if something there reads it
  from: v2beta1
  spec: {config: {data: "cluster.proto_dist = inet6_tcp\ncluster.name = ${cluster.proto_dist}\n"}}
  becomes: {coreTemplate: {spec: {env: [{name: EMQX_CLUSTER__PROTO_DIST, value: inet6_tcp}]}}}
- case: a dashboard address that never counted still does not
  from: v2beta1
  spec: {config: {data: 'dashboard.listeners.http.bind = "127.0.0.1:18090"'}}
  becomes: {coreTemplate: {spec: {env: [{name: EMQX_DASHBOARD__LISTENERS__HTTP__BIND, value: "18090"}]}}}
- case: one that means the same needs nothing
  from: v2beta1
  spec: {config: {data: 'dashboard.listeners.http.bind = "0.0.0.0:18090"'}}
- case: a listener's switch becomes a boolean
  from: v2beta1
  spec: {config: {data: "listeners.ws.default.enable = \"true\"\nretainer.enable = \"true\"\n"}}
  becomes: {config: {data: "listeners.ws.default.enable = true\nretainer.enable = \"true\"\n"}}
- case: the hook before a stop
  from: v2beta1
  spec: {coreTemplate: {spec: {lifecycle: {preStop: {exec: {command: [sleep]}}}}}}
  becomes: {coreTemplate: {spec: {lifecycle: null}}}
  lost: [spec.coreTemplate.spec.lifecycle.preStop]
  comments: ["# preStop:", "- sleep"]
- case: the file of API keys
  from: v2beta1
  spec:
    coreTemplate:
      spec:
        args: [cat /opt/emqx/data/bootstrap_api_key /opt/emqx/data/bootstrap_api_key.old]
        extraVolumes: [{name: bootstrap-api-keys, emptyDir: {}}]
        extraVolumeMounts: [{name: bootstrap-api-keys, mountPath: /a}, {name: bootstrap-api-key, mountPath: /b}]
    replicantTemplate:
      spec:
        env: [{name: KEYS, value: /opt/emqx/data/bootstrap_api_key}]
        extraVolumeMounts: [{name: bootstrap-api-key, mountPath: /b}]
  becomes:
    coreTemplate:
      spec:
        args: [cat /opt/emqx/etc/bootstrap_api_keys /opt/emqx/data/bootstrap_api_key.old]
        extraVolumes: [{name: own-bootstrap-api-keys, emptyDir: {}}]
        extraVolumeMounts: [{name: own-bootstrap-api-keys, mountPath: /a}, {name: bootstrap-api-keys, mountPath: /b}]
    replicantTemplate: {spec: {env: null, extraVolumeMounts: null}}
  lost: ["spec.replicantTemplate.spec.extraVolumeMounts[0]", "spec.replicantTemplate.spec.env[0]"]
- case: the operator's labels
  from: v2beta1
  spec: {coreTemplate: {metadata: {labels: {apps.emqx.io/db-role: other, apps.emqx.io/instance: broker, team: a}}}}
  becomes: {coreTemplate: {metadata: {labels: {apps.emqx.io/db-role: null, apps.emqx.io/instance: null}}}}
- case: a variable that is set twice
  from: v2beta1
  spec: {coreTemplate: {spec: {initContainers: [{name: a, image: a, env: [{name: A, value: "1"}, {name: A, value: "2"}]}]}}}
  becomes: {coreTemplate: {spec: {initContainers: [{name: a, image: a, env: [{name: A, value: "2"}]}]}}}
- case: and whose first value is read
  from: v2beta1
  spec: {coreTemplate: {spec: {extraContainers: [{name: a, image: a, env: [{name: A, value: a}, {name: A, value: $(A)b}]}]}}}
  lost: ["spec.coreTemplate.spec.extraContainers[0].env[0]"]
- case: a template that is a Flux variable
  from: v2beta1
  spec: {replicantTemplate: "${REPLICANTS}"}
  lost: [spec.replicantTemplate]

# v2 to v3beta1
- case: the text becomes a tree
  from: v2
  spec:
    config:
      data: |
        size = 64KB
        mqtt { max_packet_size = ${size}, max_inflight = 1 }
        mqtt.max_inflight = 2
        authorization.sources.1 { type = built_in_database }
        zones { "1" { mqtt.max_inflight = 3 } }
        rule_engine.rules.a.metadata { "a.b" = on, c = "1.10", d = "${topic}", e = 123456789012345678901 }
  becomes:
    config:
      roots:
        size: 64KB
        mqtt: {max_packet_size: 64KB, max_inflight: 2}
        authorization: {sources: [{type: built_in_database}]}
        zones: {"1": {mqtt: {max_inflight: 3}}}
        rule_engine: {rules: {a: {metadata: {a.b: "on", c: "1.10", d: "${topic}", e: "123456789012345678901"}}}}
- case: what the text does not hold stays as a comment
  from: v2
  spec:
    config:
      data: |
        include "/etc/more.conf"
        node.cookie = biscuit
        mqtt { max_inflight = 1, max_inflight = ${?LIMIT}, server_keepalive = ${KEEPALIVE} }
        zones.a.mqtt.server_keepalive = ${mqtt.server_keepalive}
  becomes: {config: {roots: {mqtt: {max_inflight: 1}}}}
  lost: [spec.config.data, spec.config.data, spec.config.data, spec.config.data, spec.config.data]
  comments: ['# include "/etc/more.conf"', "# cookie = biscuit", "# max_inflight = ${?LIMIT}", "# server_keepalive = ${KEEPALIVE}"]
  says: ["/etc/more.conf", "`node.cookie`", "`KEEPALIVE`", "`zones.a.mqtt.server_keepalive`"]
- case: a Flux variable that needs its quotes
  from: v2
  spec: {config: {data: "dashboard.default_password = \"${PASSWORD}\"\nlisteners.tcp.default.mountpoint = \"${username}/\""}}
  becomes: {config: {roots: {dashboard: {default_password: "${PASSWORD}"}, listeners: {tcp: {default: {mountpoint: "${username}/"}}}}}}
  lost: [spec.config.roots]
  says: [Kustomize drops the quotes]
- case: what ties the pods to the old cluster
  from: v2
  spec:
    coreTemplate:
      spec:
        env: [{name: EMQX_CLUSTER__DNS__NAME, value: broker-headless.mqtt.svc.cluster.local}]
        topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {apps.emqx.io/instance: broker}}}]
  lost: [spec.coreTemplate.spec.env, spec.coreTemplate.spec.topologySpreadConstraints]
- case: a Flux variable is carried over only inside quotes
  from: v2
  flags: --flux
  spec:
    config:
      data: |
        cluster.name = "site-${SITE}"
        mqtt.max_inflight = ${LIMIT:=5}
        listeners.tcp.${NAME} { bind = 1884 }
        ${MORE}
  becomes: {config: {roots: {cluster: {name: "site-${SITE}"}}}}
  lost: [spec.config.data, spec.config.data, spec.config.data]
  comments: ["# mqtt.max_inflight = ${LIMIT:=5}", "# listeners.tcp.${NAME} { bind = 1884 }", "# ${MORE}"]
- case: a string that the operator's JSON spoils
  from: v2
  spec: {config: {data: "cluster.name = \"\"\"a\\\"\"\""}}
  becomes: {config: {roots: {cluster: {name: "a\\"}}}}
  lost: [spec.config.roots]
- case: fields without an equivalent
  from: v2
  spec:
    config: {mode: Replace}
    bootstrapAPIKeys: [{key: a, secret: plumtree}]
    updateStrategy: {initialDelaySeconds: 5}
    coreTemplate: {spec: {minAvailable: 1}}
  becomes: {config: {mode: null}, bootstrapAPIKeys: null, updateStrategy: null, coreTemplate: {spec: {minAvailable: null}}}
  lost: [spec.config.mode, spec.bootstrapAPIKeys, spec.updateStrategy.initialDelaySeconds, spec.coreTemplate.spec.minAvailable]
  comments: ["# mode: Replace", "secret: plumtree", "# initialDelaySeconds: 5", "# minAvailable: 1", PodDisruptionBudget]
- case: no claim, and the old defaults
  from: v2
  spec: {coreTemplate: null, replicantTemplate: {spec: {podSecurityContext: {}, containerSecurityContext: {}}}}
  becomes:
    coreTemplate:
      spec:
        replicas: 2
        persistentVolumeClaimSpec: null
        podSecurityContext: {runAsUser: 1000, runAsGroup: 1000, fsGroup: 1000, fsGroupChangePolicy: Always, supplementalGroups: [1000]}
        containerSecurityContext: {runAsUser: 1000, runAsGroup: 1000, runAsNonRoot: true}
    replicantTemplate: {spec: {replicas: 2}}
  lost: [spec.coreTemplate]
  comments: [500Mi]
- case: one core with replicants
  from: v2
  spec: {coreTemplate: {spec: {replicas: 1}}, replicantTemplate: {spec: {replicas: 1, podSecurityContext: {}, containerSecurityContext: {}}}}
  lost: [spec.coreTemplate.spec.replicas]
- case: the strategy
  from: v2
  spec: {updateStrategy: {type: Recreate, evacuationStrategy: {connEvictRate: 1, sessEvictRate: 2}}}
  becomes:
    updateStrategy:
      type: RollingUpdate
      evacuationStrategy: {connEvictRate: null, sessEvictRate: null, connectionEvictionRate: 1, sessionEvictionRate: 2}
- case: only labels and annotations remain
  from: v2
  spec: {coreTemplate: {metadata: {name: a, labels: {a: b}}}, listenersServiceTemplate: {metadata: {finalizers: [a]}, spec: {}}}
  becomes: {coreTemplate: {metadata: {name: null}}, listenersServiceTemplate: {metadata: null}}
  lost: [spec.listenersServiceTemplate.metadata.finalizers]
- case: the dashboard's container port goes
  from: v2
  spec: {coreTemplate: {spec: {ports: [{name: dashboard, containerPort: 18083}, {name: mqtt, containerPort: 1883}]}}}
  becomes: {coreTemplate: {spec: {ports: [{name: mqtt, containerPort: 1883}]}}}
- case: Service ports replace derived ones by name
  from: v2
  spec:
    listenersServiceTemplate: {spec: {ports: [{name: mqtt, port: 1883, nodePort: 30000}, {name: mqtt, port: 1884}, {name: tls, port: 443}]}}
    dashboardServiceTemplate: {spec: {ports: [{port: 18083}]}}
  becomes:
    listenersServiceTemplate: {spec: {ports: [{name: tcp-default, port: 1883, nodePort: 30000}, {name: tls, port: 443}]}}
    dashboardServiceTemplate: {spec: {ports: [{name: dashboard, port: 18083}]}}
  says: ["`mqtt` is now `tcp-default`"]
- case: a port whose derived namesake is replaced already keeps its name
  from: v2
  spec: {listenersServiceTemplate: {spec: {ports: [{name: tcp-default, port: 11883}, {name: mqtt, port: 1883}]}}}
- case: a readiness probe that is replaced
  from: v2
  spec: {coreTemplate: {spec: {readinessProbe: {tcpSocket: {port: 1883}}}}}
  becomes: {coreTemplate: {spec: {readinessProbe: null}}}
  lost: [spec.coreTemplate.spec.readinessProbe]
- case: one that is kept, and the cores' hook
  from: v2
  spec: {coreTemplate: {spec: {readinessProbe: {httpGet: {path: /api/v5/status, port: 18083}}, lifecycle: {preStop: {exec: {command: [a]}}}}}}
  says: ["`lifecycle.preStop` runs under operator 3", NEW CLUSTER, kubectl delete emqx broker -n mqtt --cascade=orphan]
