# Snakemake finds this profile beside our Snakefile. No result depends on it.
cores: all               # with it, `-j 16` on two cores runs two jobs at a time
scheduler: greedy
scheduler-subsample: 100 # choosing among all ready jobs takes longer the more there are
keep-going: true         # a study that cannot finish does not stop the others
nolock: true             # Samefold's own lock ends with the process, so it is never left behind
rerun-incomplete: true
rerun-triggers: mtime    # identities cover code and settings; this turns the other triggers off
