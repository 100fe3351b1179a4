apiVersion: v2
name: leitai
description: A Leitai coordinator and its workers
type: application
version: 0.1.0
appVersion: "0.1.0"
kubeVersion: ">=1.25.0-0"
