apiVersion: v2
name: emqx
version: 5.8.9
description: A small stand-in for EMQX's own chart, with the same label and the same treatment of emqxConfig
