# Every Lorenz-96 model and cost, on rings that are cut into arcs and rings that are not.
name: lorenz
stages:
  nature:
    kind: simulate
    grid: {k: [8, 9]}
    model: {kind: lorenz96, k: k, j: 4, dt: 0.005}
    replicates: 11
    spin_up: 2
    duration: 1
  # The usual sizes have versions of their own.
  usual: {kind: simulate, model: {kind: lorenz96}, replicates: 3, spin_up: 0, duration: 0.1}
  usual_reduced: {kind: simulate, model: {kind: lorenz96_reduced}, replicates: 9, spin_up: 0, duration: 0.5}
  ensemble:
    kind: simulate
    model: {kind: lorenz96_reduced, k: 8, theta: [0.5, 0.3, 0.01]}
    replicates: 3
    perturbation: 0.01
    duration: 1
  targets:
    from: nature
    cases: [{cost: statistics, degree: 1}, {cost: pointwise, degree: 2}, {cost: misfit, degree: 1}]
    model: {kind: lorenz96_closure, cost: cost, degree: degree, window: 0.5}
  sample:
    from: targets
    replicates: 11
    iterations: 30
    starts: ["pad([0.5, 0.3])"]
    samplers: {am: {covariance: 0.001}}
    keep: {draws: true}
