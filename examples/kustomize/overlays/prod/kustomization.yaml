namespace: mqtt
resources: [../../base]
images: [{name: emqx/emqx, newTag: 5.8.9}]
