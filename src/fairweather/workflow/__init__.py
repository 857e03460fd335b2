"""What the rules need to plan a run and to sum it up. Light imports only."""

import gc

# A job spends a sixth of its start sweeping the objects that imports make, which all live on.
# Scripts therefore import this package first.
gc.set_threshold(100_000)
