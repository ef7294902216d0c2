# Snakemake finds this profile by itself.
cores: all               # with it, `-j 16` on two cores runs two jobs at a time
scheduler: greedy
keep-going: true         # a study that cannot finish does not stop the others
nolock: true             # Samefold's own lock ends with the process, so it is never left behind
rerun-incomplete: true
rerun-triggers: mtime    # receipts cover code, settings and data; this turns the other triggers off
quiet: [reason]          # it is always a missing receipt
