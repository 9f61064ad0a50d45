from hypothesis.internal.conjecture import providers

# Hypothesis mixes the constants of every loaded module into its examples. So they would differ from run to run.
providers._get_local_constants = lambda: providers._local_constants
