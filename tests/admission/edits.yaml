# Both sides of each edit would be denied as a new resource.

# Syntax errors.
- {case: a setting added to an unclosed block, from: "mqtt {", to: "mqtt { max_inflight = 1"}
- {case: another kind of error in an unclosed block, from: "mqtt {", to: "mqtt { a = /b", denied: config-syntax}
- {case: two errors change places, from: "a = /b\nc = 'd'\n", to: "c = 'd'\na = /b\n"}
- {case: the faulty value is changed, from: "a = /b\n", to: "a = /c\n"}
- {case: the faulty key is written as a block, from: "a.b = /c\n", to: "a {\n  b = /c\n}\n"}
- {case: a second error below the first, from: "a = /b\n", to: "a = /b\nc = /d\n", denied: "line 2"}
- {case: a second error below one that has no plain repair, from: "a = 'b'\n", to: "a = 'b'\nc = 'd'\n", denied: "line 2"}
- {case: a second trailing comma, from: "a { b = 1, }\nc { d = 1 }\n", to: "a { b = 1, }\nc { d = 1, }\n", denied: "line 2"}
- {case: a setting added before a trailing comma, from: "mqtt { max_inflight = 1, }\n", to: "mqtt { max_inflight = 1, max_qos_allowed = 1, }\n"}
- {case: quotes lost behind an old error, from: "a = /b\nc = \"/d\"\n", to: "a = /b\nc = /d\n", denied: "line 2"}
- {case: quotes lost before an old error, from: "c = \"/d\"\na = /b\n", to: "c = /d\na = /b\n", denied: "line 1"}
- {case: a brace lost while an error is mended, from: "a { b = /c\n}\n", to: "a { b = \"/c\"\n", denied: config-syntax}
- {case: an unknown key added behind an old error, from: "a = /b\n", to: "a = /b\nmqtt.max_qos = 1\n", denied: max_qos}
- {case: a setting that is read from an old one, from: "a = /b\nc = 1\n", to: "a = /b\nc = 1\nmqtt.max_inflight = ${c}\n"}
- {case: a missing brace is added, from: "mqtt {\nmax_inflight = 1\nlog.console.levl = info\n", to: "mqtt {\nmax_inflight = 1\n}\nlog.console.levl = info\n"}
- {case: single quotes are mended, from: "mqtt.max_packet_size = '4Mi'\n", to: "mqtt.max_packet_size = \"4Mi\"\n"}
- case: a mend that also takes out what is needed
  from: "authentication = [{mechanism = password_based, backend = built_in_database,}]\n"
  to: "authentication = [{mechanism = password_based}]\n"
  denied: backend
- case: the first of two texts that the operator cannot parse is mended
  from: "cluster.name = a@b\nauthorization.sources.1 { type = built_in_database }\n"
  to: "cluster.name = \"a@b\"\nauthorization.sources.1 { type = built_in_database }\n"
- case: a second text that the operator cannot parse
  from: "cluster.name = a@b\n"
  to: "cluster.name = a@b\nauthorization.sources.1 { type = built_in_database }\n"
  denied: operator-cannot-parse-config
- case: a crash of the operator is mended
  from: "dashboard.listeners.http = 18083\nmqtt.max_qos = 1\n"
  to: "dashboard.listeners.http.bind = 18083\nmqtt.max_qos = 1\n"
- {case: outer braces with a comment added, from: "{ a = 1 }\n", to: "{\n  // why\n  a = 1\n}\n"}

# What an error in the same block hid.
- case: a mechanism is added
  from: "authentication = [{backend = built_in_database, user_id_typ = clientid}]"
  to: "authentication = [{mechanism = password_based, backend = built_in_database, user_id_typ = clientid}]"
- case: a backend is mended while the authenticators are swapped
  from: "authentication = [{mechanism = password_based, backend = builtin, a = 1}, {mechanism = jwt, use_jwks = true, endpoint = b}]"
  to: "authentication = [{mechanism = jwt, use_jwks = true, endpoint = b}, {mechanism = password_based, backend = built_in_database, a = 1}]"
- case: a mechanism is mended and the other authenticator gets its stray key
  from: "authentication = [{mechanism = password, backend = built_in_database, a = 1}, {mechanism = jwt, use_jwks = true, endpoint = b}]"
  to: "authentication = [{mechanism = password_based, backend = built_in_database, a = 1}, {mechanism = jwt, use_jwks = true, endpoint = b, a = 1}]"
  denied: authentication.2.a
- case: a stray key moves to the other authenticator
  from: "authentication = [{mechanism = password_based, backend = built_in_database, a = 1}, {mechanism = jwt, use_jwks = true, endpoint = b}]"
  to: "authentication = [{mechanism = password_based, backend = built_in_database}, {mechanism = jwt, use_jwks = true, endpoint = b, a = 1}]"
  denied: authentication.2.a
- {case: a misspelt key with an invalid value is respelt, from: "mqtt.max_inflite = many", to: "mqtt.max_inflight = many"}
- {case: one misspelling for another, from: "mqtt.max_inflite = 1", to: "mqtt.max_inflihgt = 1", denied: max_inflihgt}
- {case: a misspelt block is respelt, from: "listeners.ssl.default.ssl_option.certfil = a", to: "listeners.ssl.default.ssl_options.certfil = a"}
- {case: a listener with a stray key is renamed, from: "listeners.tcp.a { bind = 1, b = 2 }", to: "listeners.tcp.c { bind = 1, b = 2 }"}
- case: a key is mended while another release refuses its neighbour
  from: {config: {data: "mqtt { max_inflite = 1, client_attrs_init = [] }"}}
  to: {image: "emqx/emqx:5.3.2", config: {data: "mqtt { max_inflight = 1, client_attrs_init = [] }"}}
  denied: client_attrs_init
- case: a mechanism in a variable is mended
  from: {coreTemplate: {spec: {env: [{name: EMQX_AUTHENTICATION, value: "[{mechanism = password, backend = built_in_database, a = 1}]"}]}}}
  to: {coreTemplate: {spec: {env: [{name: EMQX_AUTHENTICATION, value: "[{mechanism = password_based, backend = built_in_database, a = 1}]"}]}}}
- case: a port's name is mended
  from: {coreTemplate: {spec: {ports: [{name: Bad_Name, containerPort: 99999}]}}}
  to: {coreTemplate: {spec: {ports: [{name: good, containerPort: 99999}]}}}

# Images.
- case: an image is mended, and becomes one that has no replicants
  from: {image: "emqx/emqx-enterprise: 5.8.6", replicantTemplate: {spec: {replicas: 2}}}
  to: {image: "emqx/emqx:5.8.9", replicantTemplate: {spec: {replicas: 2}}}
  denied: replicants-on-open-source
- case: a placeholder for an image is filled in
  from: {image: "<image>", config: {data: mqtt.max_qos = 1}}
  to: {config: {data: mqtt.max_qos = 1}}

# Lists.
- case: one bad range for another
  from: {listenersServiceTemplate: {spec: {type: LoadBalancer, loadBalancerSourceRanges: [203.0.113.7]}}}
  to: {listenersServiceTemplate: {spec: {type: LoadBalancer, loadBalancerSourceRanges: [203.0.113.8]}}}
  denied: loadBalancerSourceRanges
- case: a second pull secret without a name
  from: {imagePullSecrets: [{name: ""}]}
  to: {imagePullSecrets: [{name: ""}, {}]}
  denied: empty-pull-secret
- case: a second fault of one toleration
  from: {coreTemplate: {spec: {tolerations: [{key: a, effect: Never}]}}}
  to: {coreTemplate: {spec: {tolerations: [{key: a, effect: Never, tolerationSeconds: 1}]}}}
  denied: tolerationSeconds
- case: the ports that share a node port are swapped
  from: {listenersServiceTemplate: {spec: {type: NodePort, ports: [{name: a, port: 1883, nodePort: 30001}, {name: b, port: 8883, nodePort: 30001}]}}}
  to: {listenersServiceTemplate: {spec: {type: NodePort, ports: [{name: b, port: 8883, nodePort: 30001}, {name: a, port: 1883, nodePort: 30001}]}}}
- case: variables are renumbered
  from: {coreTemplate: {spec: {env: [{name: EMQX_AUTHORIZATION__SOURCES__1, value: "{type = built_in_database}"}, {name: EMQX_AUTHORIZATION__SOURCES__2, value: "{type = file, path = \"etc/acl.conf\", a = 1}"}]}}}
  to: {coreTemplate: {spec: {env: [{name: EMQX_AUTHORIZATION__SOURCES__1, value: "{type = file, path = \"etc/acl.conf\", a = 1}"}]}}}
- case: the replicants get the cores' faulty variable
  from: {image: "emqx/emqx:5.7.2", coreTemplate: {spec: {env: &env [{name: EMQX_MQTT__MAX_INFLIGHT, value: many}]}}, replicantTemplate: {spec: {replicas: 1}}}
  to: {image: "emqx/emqx:5.7.2", coreTemplate: {spec: {env: *env}}, replicantTemplate: {spec: {replicas: 1, env: *env}}}
  denied: replicantTemplate
- case: a third listener on a shared port
  from: "listeners.tcp { a.bind = 9000, b.bind = 9000 }"
  to: "listeners.tcp { a.bind = 9000, b.bind = 9000, c.bind = 9000 }"
  denied: colliding-ports
- case: another listener takes the place of one on a shared port
  from: "listeners { tcp.a.bind = 1883, ws.c.bind = 9000 }"
  to: "listeners { tcp.a.bind = 9001, ws.c.bind = 1883 }"
  denied: colliding-ports
- case: a mount without a volume gets another path
  from: {coreTemplate: {spec: {extraVolumeMounts: [{name: absent, mountPath: /a}]}}}
  to: {coreTemplate: {spec: {extraVolumeMounts: [{name: absent, mountPath: /b}]}}}
- case: a faulty Service port is renamed
  from: {listenersServiceTemplate: {spec: {ports: [{name: a, port: 1883, protocol: tcp}]}}}
  to: {listenersServiceTemplate: {spec: {ports: [{name: b, port: 1883, protocol: tcp}]}}}
- case: a faulty toleration gives way to another
  from: {coreTemplate: {spec: {tolerations: [{key: a, effect: Never}]}}}
  to: {coreTemplate: {spec: {tolerations: [{key: b, effect: Always}]}}}
  denied: effect

# A mend, and another change that makes a value beside it wrong.
- case: a misspelt key is mended while a switch is turned
  from: "listeners.ssl.default.ssl_options { verify = verify_peer, fail_if_no_peer_cert = true, dept = 3 }"
  to: "listeners.ssl.default.ssl_options { verify = verify_none, fail_if_no_peer_cert = true, depth = 3 }"
  denied: fail_if_no_peer_cert
- case: a misspelt key is mended while the authenticator changes its form
  from: "authentication = [{mechanism = jwt, fom = password, use_jwks = false, algorithm = hmac-based, secret = a, endpoint = 1}]"
  to: "authentication = [{mechanism = jwt, from = password, use_jwks = false, algorithm = public-key, secret = a, public_key = b}]"
  denied: secret
- case: a sidecar gets its image while its volume is taken away
  from: {coreTemplate: {spec: {extraContainers: [{name: a, volumeMounts: &mounts [{name: v, mountPath: /v}]}], extraVolumes: [{name: v, emptyDir: {}}]}}}
  to: {coreTemplate: {spec: {extraContainers: [{name: a, image: b, volumeMounts: *mounts}]}}}
  denied: mount-invalid
- case: a misspelt block is mended while a value beside it changes
  from: "listeners.ssl.default { bind = \"0.0.0.0:8883\", ssl_option { dept = 3 } }"
  to: "listeners.ssl.default { bind = \"0.0.0.0:8884\", ssl_options { dept = 3 } }"
- case: a wrong mechanism is mended while a value beside it changes
  from: "authentication = [{mechanism = password, backend = built_in_database, user_id_type = username, a = 1}]"
  to: "authentication = [{mechanism = password_based, backend = built_in_database, user_id_type = clientid, a = 1}]"

# A fault in the very statement whose syntax is mended.
- {case: a closing quote is added, from: "mqtt.max_inflite = \"a\n", to: "mqtt.max_inflite = \"a\"\n"}
- {case: a missing separator is added, from: "mqtt {\nmax_inflite 3\n}\n", to: "mqtt {\nmax_inflite = 3\n}\n"}
- {case: a separator is added to another key, from: "mqtt.max_inflight 3\n", to: "mqtt.max_inflite = 3\n", denied: max_inflite}

# A change that mends nothing is not excused by an error elsewhere.
- case: the cookie changes beside a misspelt key
  from: "node.cookie = a\nmqtt.max_qos = 1"
  to: "node.cookie = b\nmqtt.max_qos = 1"
  denied: cookie-changed
- case: a sound image gives way to one that is none
  from: {config: {data: "mqtt.max_qos = 1\nmqtt.client_attrs_init = []"}}
  to: {image: "emqx/emqx:5.8.9 ", config: {data: "mqtt.max_qos = 1"}}
  denied: image-invalid
