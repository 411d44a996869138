name: formula
description: A starter for your own model, a regression with groups on simulated data.
stages:
  targets:
    model:
      kind: formula
      # A CSV or Parquet file. Its columns are site, dose and response, and were
      # simulated with baseline = [1, 2, 4], slope = 0.5 and sigma = 1.
      data: formula.csv

      parameters:
        baseline: {size: 3} # A vector: an entry for each site, in alphabetical order.
        slope: {} # Any number.
        sigma: {lower: 0} # Also: upper, and for vectors simplex or ordered.

      let: # Names for expressions, which are not recorded.
        expected: baseline[site] + slope * dose

      density: # The lines add up to the log density. A parameter without one has a flat prior.
        - baseline ~ normal(0, 10)
        - slope ~ normal(0, 5)
        - sigma ~ exponential(1)
        - response ~ normal(expected, sigma)

      derived: # Recorded like the parameters. True is 1, so a mean is a probability.
        west_minus_north: baseline[3] - baseline[1]
        steep: slope > 0.5

  # With no settings, four chains run until they have converged. For the draws, add keep: {draws: true}.
  sample:
    from: targets
