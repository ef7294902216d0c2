include: "rules/common.smk"
include: "rules/data.smk"
include: "rules/fit.smk"
include: "rules/report.smk"


rule all:
    default_target: True
    input:
        all_receipts,
    message:
        "All jobs are done."
