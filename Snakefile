include: "rules/common.smk"
include: "rules/data.smk"
include: "rules/fit.smk"
include: "rules/report.smk"


rule all_studies:
    default_target: True
    input:
        "results/index.html",
    message:
        "All jobs are done."
