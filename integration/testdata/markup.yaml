name: markup
description: >-
  <script>alert("1")</script> & 'two' &amp; <img src="x">
stages:
  targets:
    cases:
      - {m: 1, label: "<script>\"a\"&'b'"}
      - {m: 2, label: "</svg></text>"}
    model:
      kind: normal_mixture
      dimension: 2
      components:
        - {weight: 0.5, mean: -m, covariance: 1}
        - {weight: 0.5, mean: m, covariance: 1}
  sample:
    from: targets
    replicates: 4
    iterations: 400
    checkpoints: 5
    tuning: {covariance: 10, region_covariances: [1, 1], plane: {normal: [1, -1], offset: 0}}
    samplers:
      "<script>\"a\"&'b'": {kind: roadrunner}
      am: {}
    keep: {draws: true, adaptation: true, replicates: 1}
  metrics: {from: sample, measure: [squared_error]}
  summary: {kind: aggregate, from: metrics}
