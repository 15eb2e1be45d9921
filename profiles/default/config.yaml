cores: all
show-failed-logs: true
# The default scheduler starts an integer-programming solver to order a few dozen jobs.
scheduler: greedy
# Whatever a killed run had begun is done again.
rerun-incomplete: true
