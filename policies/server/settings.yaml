# yaml-language-server: $schema=../settings.schema.json
# For /validate and /mutate. Gatekeeper's constraints carry their own settings.
operatorVersion: 2.2.29
enforce: true
